// Word counts that forgive something: wrong letters, or letters that stand apart.

#include <array>
#include <utility>

#include "methods/encoders/row_encoder.hpp"

namespace seqsweep {
namespace {

/// One column for each word of length k.
class WordColumns : public RowEncoder {
 public:
  WordColumns(const Parameters& parameters, std::string mark)
      : RowEncoder(parameters), k_(parameters.count("k")), mark_(std::move(mark)) {}

  [[nodiscard]] std::size_t shortest_record() const override { return k_; }
  [[nodiscard]] std::size_t columns(std::size_t /*length*/) const override { return word_count(k_); }
  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    return mark_ + spell_word(column, k_);
  }

 protected:
  std::size_t k_;

 private:
  std::string mark_;
};

class Mismatch : public WordColumns {
 public:
  explicit Mismatch(const Parameters& parameters)
      : WordColumns(parameters, "near:"), mismatches_(std::min(parameters.count("mismatches"), k_)) {}

  /// Position by position, the counts at each distance pass to the three other letters at the next.
  void encode_row(Bases bases, std::span<double> row) const override {
    std::vector<double> at_distance((mismatches_ + 1) * row.size());
    count_words(bases, k_, at_distance);
    for (std::size_t unit = 1; unit < row.size(); unit *= 4) {
      for (std::size_t distance = mismatches_; distance > 0; --distance) {
        const double* nearer = &at_distance[(distance - 1) * row.size()];
        double* farther = &at_distance[distance * row.size()];
        for (std::size_t word = 0; word < row.size(); ++word)
          farther[word] += nearer[word ^ unit] + nearer[word ^ 2 * unit] + nearer[word ^ 3 * unit];
      }
    }
    for (std::size_t first = 0; first < at_distance.size(); first += row.size()) {
      for (std::size_t word = 0; word < row.size(); ++word) row[word] += at_distance[first + word];
    }
  }

 private:
  std::size_t mismatches_;
};

class Subsequence : public WordColumns {
 public:
  explicit Subsequence(const Parameters& parameters)
      : WordColumns(parameters, "sub:"),
        delta_(parameters.real("delta")),
        normalize_(parameters.flag("normalize")) {}

  void encode_row(Bases bases, std::span<double> row) const override {
    std::vector<double> weights(start_of(k_ + 1));
    weights[0] = 1;
    constexpr std::array kByLength{scan<1>, scan<2>, scan<3>, scan<4>, scan<5>, scan<6>};
    kByLength[k_ - 1](bases, delta_, weights.data());
    const double* whole = &weights[start_of(k_)];
    if (delta_ < 1) count_words(bases, k_, row);
    const double contiguous = std::pow(delta_, k_);
    for (std::size_t word = 0; word < row.size(); ++word) {
      row[word] =
          row[word] * (1 - contiguous) + delta_ * whole[reverse_complement(word, k_) ^ (row.size() - 1)];
    }
    if (normalize_) divide(row, std::accumulate(row.begin(), row.end(), 0.0));
  }

 private:
  /// Words of one length stand together, with their last letter as the highest digit.
  static constexpr std::size_t start_of(std::size_t length) { return (word_count(length) - 1) / 3; }

  /// Keeps, for each word up to length k, its occurrences so far, weighted by how long ago they began.
  template <std::size_t kLength>
  static void scan(Bases bases, double delta, double* weights) {
    for (const std::uint8_t base : bases) {
      for (std::size_t length = kLength; length > 0 && !is_ambiguous(base); --length) {
        const std::size_t count = word_count(length - 1);
        double* longer = &weights[start_of(length) + base * count];
        for (std::size_t word = 0; word < count; ++word) longer[word] += weights[start_of(length - 1) + word];
      }
      // The floor keeps a word that stays absent from decaying into slow subnormal numbers.
      for (std::size_t i = 1; delta < 1 && i < start_of(kLength); ++i)
        weights[i] = weights[i] > 1e-200 ? weights[i] * delta : 0;
    }
  }

  double delta_;
  bool normalize_;
};

}  // namespace

Method mismatch_method() {
  return {
      .name = "mismatch",
      .kind = "encoder",
      .summary = "For each word, the number of windows that differ from it in a few letters at most.",
      .citation = "Leslie, Eskin, Cohen, Weston and Noble 2004, Bioinformatics 20:467",
      .parameters = {Parameter::integer("k", 3, "Word length.").between(1, 8),
                     Parameter::integer("mismatches", 1, "Letters that may differ.").between(0, 8)},
      .make = construct<Mismatch>,
  };
}

Method subsequence_method() {
  return {
      .name = "subsequence",
      .kind = "encoder",
      .summary =
          "For each word, its occurrences with any gaps. One without gaps counts 1, and any other delta to "
          "the power of its span.",
      .citation = "Lodhi, Saunders, Shawe-Taylor, Cristianini and Watkins 2002, JMLR 2:419",
      .parameters = {Parameter::integer("k", 3, "Word length.").between(1, 6),
                     Parameter::real("delta", 0.5, "The decay.").between(0, 1),
                     Parameter::flag("normalize", false, "Divide by the sum over all words.")},
      .make = construct<Subsequence>,
  };
}

}  // namespace seqsweep
