#include <algorithm>
#include <limits>

#include "methods/encoders/words.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/encoder.hpp"

namespace seqsweep {
namespace {

/// Numbers the pairs of a word and its reverse complement, in the order of their lesser word.
struct StrandPairs {
  Indices pair_of_word;
  Indices lesser_word;

  explicit StrandPairs(std::size_t k) : pair_of_word(word_count(k)) {
    for (std::uint32_t word = 0; word < word_count(k); ++word) {
      const std::uint64_t other = reverse_complement(word, k);
      pair_of_word[word] =
          other < word ? pair_of_word[other] : static_cast<std::uint32_t>(lesser_word.size());
      if (other >= word) lesser_word.push_back(word);
    }
  }

  [[nodiscard]] std::size_t bytes() const { return 4 * (pair_of_word.size() + lesser_word.size()); }
};

class Kmer : public Encoder {
 public:
  explicit Kmer(const Parameters& parameters)
      : Encoder(parameters),
        lengths_(parameters.counts("k")),
        canonical_(parameters.flag("canonical")),
        normalize_(parameters.flag("normalize")) {}

  [[nodiscard]] std::size_t shortest_record() const override { return std::ranges::max(lengths_); }

  [[nodiscard]] Layout layout(Lengths lengths) const override {
    std::size_t columns = 0;
    std::size_t most_filled = 0;
    for (const std::size_t k : lengths_) {
      columns += width(k);
      most_filled += std::min(width(k), lengths.longest);
    }
    // A sparse value costs about as much work as sixteen dense ones.
    if (columns > 16 * most_filled) return {columns, Storage::sparse};
    const bool fits_counts = !normalize_ && lengths.longest <= std::numeric_limits<std::uint16_t>::max();
    return {columns, fits_counts ? Storage::counts : Storage::reals};
  }

  void fill(const SequenceSet& sequences, FeatureData& matrix) const override {
    std::vector<std::shared_ptr<const StrandPairs>> pairs;
    for (const std::size_t k : lengths_) pairs.push_back(canonical_ ? strand_pairs(k) : nullptr);
    Indices scratch;
    for (std::size_t row = 0; row < sequences.size(); ++row) {
      std::size_t offset = 0;
      for (std::size_t i = 0; i < lengths_.size(); offset += width(lengths_[i++])) {
        const auto for_each_column = [&](auto visit) {
          const std::uint32_t* pooled = canonical_ ? pairs[i]->pair_of_word.data() : nullptr;
          for_each_word(sequences[row], lengths_[i], [&](std::size_t /*start*/, std::uint64_t word) {
            visit(pooled != nullptr ? pooled[word] : word);
          });
        };
        if (matrix.storage == Storage::sparse) {
          count_by_sorting(for_each_column, scratch, matrix, row, offset);
        } else {
          scratch.assign(width(lengths_[i]), 0);
          count_in_place(for_each_column, scratch, matrix, row, offset);
        }
      }
    }
  }

  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    auto k = lengths_.begin();
    for (; column >= width(*k); ++k) column -= width(*k);
    if (!canonical_) return spell_word(column, *k);
    const std::uint64_t word = strand_pairs(*k)->lesser_word[column];
    return spell_word(word, *k) + "|" + spell_word(reverse_complement(word, *k), *k);
  }

 private:
  static std::shared_ptr<const StrandPairs> strand_pairs(std::size_t k) {
    return cached(digest_of("strand pairs", k), [&] { return StrandPairs(k); });
  }

  [[nodiscard]] std::size_t width(std::size_t k) const {
    const std::size_t palindromes = k % 2 == 0 ? word_count(k / 2) : 0;
    return canonical_ ? (word_count(k) + palindromes) / 2 : word_count(k);
  }

  [[nodiscard]] float divisor(std::size_t windows) const {
    return normalize_ ? static_cast<float>(std::max<std::size_t>(windows, 1)) : 1;
  }

  void count_in_place(auto for_each_column, Indices& counts, FeatureData& matrix, std::size_t row,
                      std::size_t offset) const {
    std::size_t windows = 0;
    for_each_column([&](std::size_t column) {
      ++counts[column];
      ++windows;
    });
    const std::size_t start = row * matrix.stride + offset;
    if (matrix.storage == Storage::counts) {
      std::ranges::copy(counts, &matrix.counts[start]);
    } else {
      std::ranges::transform(counts, &matrix.reals[start], [total = divisor(windows)](std::int32_t count) {
        return static_cast<float>(count) / total;
      });
    }
  }

  void count_by_sorting(auto for_each_column, Indices& seen, FeatureData& matrix, std::size_t row,
                        std::size_t offset) const {
    seen.clear();
    for_each_column([&](std::size_t column) { seen.push_back(static_cast<std::uint32_t>(column)); });
    std::ranges::sort(seen);
    for (std::size_t begin = 0, end = 0; begin < seen.size(); begin = end) {
      while (end < seen.size() && seen[end] == seen[begin]) ++end;
      matrix.put(row, offset + seen[begin], static_cast<float>(end - begin) / divisor(seen.size()));
    }
  }

  std::vector<std::size_t> lengths_;
  bool canonical_;
  bool normalize_;
};

}  // namespace

Method kmer_method() {
  return {
      .name = "kmer",
      .kind = "encoder",
      .summary =
          "How often each word of length k occurs, in alphabetical order. A window with an ambiguous base is "
          "skipped.",
      .parameters =
          {
              Parameter::integer("k", 3, "Word length. Several stand side by side.").between(1, 13).list(),
              Parameter::flag("canonical", false, "Pool each word with its reverse complement."),
              Parameter::flag("normalize", true, "Divide by the number of windows counted."),
          },
      .make = construct<Kmer>,
  };
}

}  // namespace seqsweep
