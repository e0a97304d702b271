#include "methods/encoders/word_counter.hpp"
#include "methods/kernels/string_kernel.hpp"
#include "numeric/pairwise.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

/// Of every record of a set.
struct WordCounts {
  FeatureMatrix counts;
  std::vector<double> normalizers;

  [[nodiscard]] std::size_t bytes() const { return counts.bytes(); }
};

class Spectrum : public StringKernel {
 public:
  explicit Spectrum(const Parameters& parameters)
      : parameters_(parameters),
        columns_(word_count(parameters.count("k"))),
        encoder_(make<Encoder>(Value::table({{"method", "kmer"},
                                             {"k", parameters.at("k")},
                                             {"canonical", parameters.at("canonical")},
                                             {"normalize", false}}))) {}

  [[nodiscard]] Measurer lay_out(const Sequences& references, const Sequences& queries) const override {
    const auto of_references = counts_of(references.set());
    const auto of_queries = counts_of(queries.set());
    const auto table = std::make_shared<const PairwiseTable>(
        of_references->counts.take_rows(references.rows()), Measure::product, of_queries->counts.storage());
    return [=, normalizers = take(of_references->normalizers, references.rows())](
               IndexSpan rows, float* results, std::size_t stride, std::size_t first_needed) {
      Indices records;
      for (const std::uint32_t row : rows) records.push_back(queries.rows()[row]);
      table->measure(of_queries->counts, records, results, stride, first_needed);
      for (const std::uint32_t record : records) {
        const double own = of_queries->normalizers[record];
        for (std::size_t i = first_needed; i < normalizers.size(); ++i)
          results[i] = static_cast<float>(results[i] * (own * normalizers[i]));
        results += stride;
      }
    };
  }

  [[nodiscard]] double pair_cost(double length) const override {
    const auto columns = static_cast<double>(columns_);
    return 3e-9 + (is_sparse(length) ? 6e-9 * length * length / columns : 3e-11 * columns);
  }

 private:
  /// By the mean length, since one long record says little of the work.
  [[nodiscard]] bool is_sparse(double length) const { return static_cast<double>(columns_) > 14 * length; }

  /// Unlike the encoder by itself, it takes records that are shorter than a word.
  [[nodiscard]] WordCounts count_words(const SequenceSet& set) const {
    std::size_t longest = 1;
    for (std::size_t record = 0; record < set.size(); ++record)
      longest = std::max(longest, set[record].size());
    const Encoder::Layout layout = encoder_->layout({1, longest});
    const double mean_length = static_cast<double>(set.bases.size()) / static_cast<double>(set.size());
    FeatureData matrix(is_sparse(mean_length) ? Storage::sparse : layout.storage, set.size(), layout.columns);
    encoder_->fill(set, matrix);

    WordCounts found{FeatureMatrix(std::move(matrix)), std::vector<double>(set.size(), 1)};
    for (std::size_t record = 0; parameters_.flag("normalize") && record < set.size(); ++record) {
      double squares = 0;
      found.counts.for_each_nonzero(record,
                                    [&](std::size_t /*word*/, double count) { squares += count * count; });
      found.normalizers[record] = normalizer(squares);
    }
    return found;
  }

  [[nodiscard]] std::shared_ptr<const WordCounts> counts_of(const SequenceSet& set) const {
    return cached(digest_of(parameters_.table().to_toml(), set.fingerprint),
                  [&] { return count_words(set); });
  }

  Parameters parameters_;
  std::size_t columns_;
  std::shared_ptr<const Encoder> encoder_;
};

}  // namespace

Method spectrum_method() {
  return {
      .name = "spectrum",
      .kind = "kernel",
      .summary = "The product of two records' counts of each word of length k, wherever it stands.",
      .citation = "Leslie, Eskin and Noble 2002, Pacific Symposium on Biocomputing 7:564",
      .parameters = {Parameter::integer("k", 5, "Word length.").between(1, 13),
                     Parameter::flag("canonical", false, "Pool each word with its reverse complement."),
                     normalize_parameter()},
      .make = construct<Spectrum>,
  };
}

}  // namespace seqsweep
