// Kernels that slide one record along another, and weigh the matches on each diagonal.

#include <optional>

#include "data/other_strand.hpp"
#include "methods/kernels/sequence_panel.hpp"
#include "methods/kernels/string_kernel.hpp"

namespace seqsweep {
namespace {

// A query's places in a panel must fit 32 bits.
constexpr std::size_t kLongestRecord = 10'000'000;

/// A vector looks up 16 bytes at once, so further counts and larger weights take further passes.
std::vector<CellWeights> as_passes(const std::vector<std::uint32_t>& weight_by_count) {
  std::vector<CellWeights> passes;
  for (std::size_t skipped = 0; skipped + 1 < weight_by_count.size(); skipped += 15) {
    const auto weights = std::span(weight_by_count).subspan(skipped);
    for (const int shift : {0, 8}) {
      CellWeights pass{.skipped = static_cast<std::uint8_t>(skipped),
                       .factor = static_cast<double>(1 << shift)};
      for (std::size_t count = 0; count < std::min<std::size_t>(16, weights.size()); ++count)
        pass.by_count[count] = static_cast<std::uint8_t>((weights[count] - weights[0]) >> shift);
      if (std::ranges::max(pass.by_count) > 0) passes.push_back(pass);
    }
  }
  return passes;
}

class DiagonalKernel : public StringKernel {
 public:
  struct Rule {
    decltype(DiagonalKernels::add_runs) DiagonalKernels::* add;
    std::vector<std::uint32_t> weight_by_count;
    double divisor = 1;
  };

  DiagonalKernel(const Parameters& parameters, const Rule& rule)
      : add_(rule.add),
        width_(rule.weight_by_count.size() - 1),
        passes_(as_passes(rule.weight_by_count)),
        divisor_(rule.divisor),
        strands_(parameters.has("canonical") && parameters.flag("canonical") ? 2 : 1),
        normalizes_(parameters.flag("normalize")) {
    if (!parameters.is("shift", "any")) most_shift_ = parameters.at("shift").integer;
  }

  [[nodiscard]] Measurer lay_out(const Sequences& references, const Sequences& queries) const override {
    return [this, queries, laid_out = std::make_shared<const References>(prepare(references))](
               IndexSpan rows, float* results, std::size_t stride, std::size_t first_needed) {
      std::vector<Query> batch;
      for (const std::uint32_t row : rows) batch.push_back(prepare(queries, row));
      std::vector<double> sums;
      for (const SequencePanel& panel : laid_out->panels) {
        for (std::size_t i = 0; i < batch.size() && std::ranges::max(panel.rows()) >= first_needed; ++i) {
          compare(batch[i], panel, sums);
          const double* sum = sums.data();
          for (const std::uint32_t reference : panel.rows()) {
            results[i * stride + reference] =
                static_cast<float>(*sum++ * (batch[i].factor * laid_out->factors[reference]));
          }
        }
      }
    };
  }

  [[nodiscard]] double pair_cost(double length) const override {
    const double diagonals = most_shift_ ? 1.5 * (2 * static_cast<double>(*most_shift_) + 1) : length;
    return 2e-9 + 1.8e-11 * static_cast<double>(strands_ * passes_.size()) * std::min(diagonals, 3 * length) *
                      length;
  }

 private:
  struct Query {
    std::vector<Indices> strands;
    double factor = 1;
  };

  struct References {
    std::vector<SequencePanel> panels;
    std::vector<double> factors;
  };

  void add(const Query& query, const SequencePanel& panel, std::optional<std::ptrdiff_t> shift,
           double* sums) const {
    for (const Indices& strand : query.strands) {
      Diagonals diagonals = panel.against(strand);
      if (shift) diagonals.first_shift = diagonals.last_shift = *shift;
      for (const CellWeights& pass : passes_) (kernels_.*add_)(diagonals, width_, pass, sums);
    }
  }

  /// Whole numbers are summed before they are weighted, so that both orders of a pair round alike.
  void compare(const Query& query, const SequencePanel& panel, std::vector<double>& sums) const {
    const std::size_t lanes = kernels_.lanes;
    sums.assign(2 * lanes, 0);
    add(query, panel, most_shift_ ? std::optional(0) : std::nullopt, sums.data());
    const std::span<double> shifted = std::span(sums).last(lanes);
    for (std::ptrdiff_t shift = 1; shift <= most_shift_.value_or(0); ++shift) {
      std::ranges::fill(shifted, 0.0);
      add(query, panel, shift, shifted.data());
      add(query, panel, -shift, shifted.data());
      const double weight = 0.5 / static_cast<double>(shift + 1);
      for (std::size_t lane = 0; lane < lanes; ++lane) sums[lane] += weight * shifted[lane];
    }
  }

  [[nodiscard]] Query prepare(const Sequences& sequences, std::uint32_t row) const {
    if (sequences[row].size() > kLongestRecord) {
      throw InputError("{} has over {} bases, the limit of this kernel. Use 'spectrum'.",
                       sequences.set().describe(sequences.rows()[row]), kLongestRecord);
    }
    Query query{{SequencePanel::as_query(sequences[row])}, 1 / std::sqrt(divisor_)};
    if (strands_ == 2) query.strands.push_back(SequencePanel::as_query(other_strand(sequences[row])));
    if (!normalizes_) return query;
    std::vector<double> sums;
    compare(query, SequencePanel(sequences, {&row, 1}), sums);
    query.factor = normalizer(sums.front());
    return query;
  }

  [[nodiscard]] References prepare(const Sequences& sequences) const {
    References references;
    Indices order = all_indices(sequences.size());
    for (const std::uint32_t row : order) references.factors.push_back(prepare(sequences, row).factor);
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return sequences[row].size(); });
    for (std::size_t first = 0; first < order.size(); first += kernels_.lanes) {
      references.panels.emplace_back(
          sequences, IndexSpan(order).subspan(first, std::min(kernels_.lanes, order.size() - first)));
    }
    return references;
  }

  const DiagonalKernels& kernels_ = diagonal_kernels();
  decltype(Rule::add) add_;
  std::size_t width_;
  std::vector<CellWeights> passes_;
  double divisor_;
  std::size_t strands_;
  bool normalizes_;
  std::optional<std::ptrdiff_t> most_shift_;  // Without one, all diagonals count alike.
};

/// A run of r matches ends one word of each length up to r.
std::shared_ptr<const Component> make_weighted_degree(const Parameters& parameters) {
  const std::size_t degree = parameters.count("degree");
  std::vector<std::uint32_t> weights{0};
  for (std::size_t length = 1; length <= degree; ++length)
    weights.push_back(weights.back() + degree - length + 1);
  return std::make_shared<DiagonalKernel>(
      parameters,
      DiagonalKernel::Rule{&DiagonalKernels::add_runs, weights, static_cast<double>(weights.back())});
}

/// Two windows with m matches share a gapped word for each choice of k among those.
std::shared_ptr<const Component> make_gapped_kmer(const Parameters& parameters) {
  const std::size_t k = parameters.count("k");
  std::vector<std::uint32_t> weights(parameters.count("l") + 1);
  if (k >= weights.size())
    throw parameters.at("k").error("'k' is {}, which is more than the window 'l' of {}.", k,
                                   weights.size() - 1);
  weights[k] = 1;
  for (std::size_t matches = k + 1; matches < weights.size(); ++matches)
    weights[matches] = weights[matches - 1] * matches / (matches - k);
  return std::make_shared<DiagonalKernel>(parameters,
                                          DiagonalKernel::Rule{&DiagonalKernels::add_windows, weights});
}

}  // namespace

Method weighted_degree_method() {
  return {
      .name = "weighted_degree",
      .kind = "kernel",
      .summary =
          "Counts the words that two records share at the same position, from their first base on. A word of "
          "length k weighs 2 (degree - k + 1) / (degree (degree + 1)). An ambiguous base matches nothing.",
      .citation = "Rätsch, Sonnenburg and Schölkopf 2005, Bioinformatics 21:i369",
      .parameters = {Parameter::integer("degree", 3, "The longest word.").between(1, 30),
                     Parameter::integer("shift", 0,
                                        "Words s places apart count too, up to this far, at 1 / (2 (s + 1)).")
                         .between(0, 1000),
                     normalize_parameter()},
      .make = make_weighted_degree,
  };
}

Method gapped_kmer_method() {
  return {
      .name = "gapped_kmer",
      .kind = "kernel",
      .summary =
          "The product of two records' counts of each window of l bases with all but k of them left blank, "
          "as in "
          "gkm-SVM. An ambiguous base matches nothing. Its time grows with the square of the length.",
      .citation = "Ghandi, Lee, Mohammad-Noori and Beer 2014, PLoS Computational Biology 10:e1003711",
      .parameters = {Parameter::integer("l", 10, "The window's length.").between(1, 15),
                     Parameter::integer("k", 6, "The bases in it that are read.").between(1, 15),
                     Parameter::integer("shift", "any",
                                        "A number makes it positional, as in `weighted_degree`.")
                         .between(0, 1000)
                         .or_words({"any"}),
                     Parameter::flag("canonical", false, "Add the matches with the other strand.")
                         .only_when("shift", {"any"}),
                     normalize_parameter()},
      .make = make_gapped_kmer,
  };
}

}  // namespace seqsweep
