#include <algorithm>

#include "methods/encoders/word_counter.hpp"
#include "seqsweep/cache.hpp"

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
        normalize_(parameters.flag("normalize")),
        allows_short_(parameters.has("allow_short") && parameters.flag("allow_short")) {}

  [[nodiscard]] std::size_t shortest_record() const override {
    return allows_short_ ? 1 : std::ranges::max(lengths_);
  }

  [[nodiscard]] Layout layout(Lengths lengths) const override {
    std::size_t columns = 0;
    for (const std::size_t k : lengths_) columns += width(k);
    return count_layout(columns, lengths_.size() * lengths.longest, lengths, normalize_);
  }

  void fill(const SequenceSet& sequences, FeatureData& matrix) const override {
    std::vector<std::shared_ptr<const StrandPairs>> pairs;
    for (const std::size_t k : lengths_) pairs.push_back(canonical_ ? strand_pairs(k) : nullptr);
    WordCounter counter(matrix, normalize_);
    for (std::size_t row = 0; row < sequences.size(); ++row) {
      std::size_t offset = 0;
      for (std::size_t i = 0; i < lengths_.size(); offset += width(lengths_[i++])) {
        counter.count(row, offset, width(lengths_[i]), [&](auto visit) {
          const std::uint32_t* pooled = canonical_ ? pairs[i]->pair_of_word.data() : nullptr;
          for_each_word(sequences[row], lengths_[i], [&](std::size_t /*start*/, std::uint64_t word) {
            visit(pooled != nullptr ? pooled[word] : word);
          });
        });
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

  bool add_word_weights(std::span<const double> weights,
                        std::vector<LinearTerms::Words>& words) const override {
    for (const std::size_t k : lengths_) {
      std::vector<double> own(weights.begin(), weights.begin() + static_cast<std::ptrdiff_t>(width(k)));
      words.push_back(
          {k, normalize_, canonical_ ? take(own, strand_pairs(k)->pair_of_word) : std::move(own)});
      weights = weights.subspan(width(k));
    }
    return true;
  }

 private:
  static std::shared_ptr<const StrandPairs> strand_pairs(std::size_t k) {
    return cached(digest_of("strand pairs", k), [&] { return StrandPairs(k); });
  }

  [[nodiscard]] std::size_t width(std::size_t k) const {
    const std::size_t palindromes = k % 2 == 0 ? word_count(k / 2) : 0;
    return canonical_ ? (word_count(k) + palindromes) / 2 : word_count(k);
  }

  std::vector<std::size_t> lengths_;
  bool canonical_;
  bool normalize_;
  bool allows_short_;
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
              Parameter::flag("allow_short", false,
                              "A record shorter than k gets zeros. By default it is refused.")
                  .with_default({})
                  .optional(),
          },
      .make = construct<Kmer>,
  };
}

}  // namespace seqsweep
