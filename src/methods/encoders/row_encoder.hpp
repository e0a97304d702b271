#pragma once

#include "methods/encoders/words.hpp"
#include "seqsweep/encoder.hpp"

namespace seqsweep {

/// An encoder whose rows are dense reals, each worked out in double precision.
class RowEncoder : public Encoder {
 public:
  using Encoder::Encoder;

  /// `length` is that of the longest record.
  [[nodiscard]] virtual std::size_t columns(std::size_t length) const = 0;
  /// `row` starts as zeros.
  virtual void encode_row(Bases bases, std::span<double> row) const = 0;

  [[nodiscard]] Layout layout(Lengths lengths) const final {
    return {columns(lengths.longest), Storage::reals};
  }

  void fill(const SequenceSet& sequences, FeatureData& matrix) const final {
    std::vector<double> row(matrix.columns);
    for (std::size_t record = 0; record < sequences.size(); ++record) {
      std::ranges::fill(row, 0.0);
      encode_row(sequences[record], row);
      std::ranges::transform(row, &matrix.reals[record * matrix.stride],
                             [](double value) { return static_cast<float>(value); });
    }
  }
};

/// Adds each word's occurrences to `counts`, and returns the number of windows counted.
inline double count_words(Bases bases, std::size_t length, std::span<double> counts) {
  // Whole numbers, because a word that repeats would wait for a floating-point sum.
  thread_local Indices tally;
  tally.assign(word_count(length), 0);
  for_each_word(bases, length,
                [found = tally.data()](std::size_t /*start*/, std::uint64_t word) { ++found[word]; });
  for (std::size_t word = 0; word < tally.size(); ++word)
    counts[word] += static_cast<std::int32_t>(tally[word]);
  return std::accumulate(tally.begin(), tally.end(), 0U);
}

/// A total of zero leaves the values, which are then zeros too.
inline void divide(std::span<double> values, double total) {
  const double factor = total != 0 ? 1 / total : 1;
  for (double& value : values) value *= factor;
}

}  // namespace seqsweep
