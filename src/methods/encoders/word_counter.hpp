#pragma once

#include <algorithm>
#include <limits>

#include "methods/encoders/words.hpp"
#include "seqsweep/encoder.hpp"

namespace seqsweep {

/// For word counts, of which a row has at most `most_filled` that are not zero.
inline Encoder::Layout count_layout(std::size_t columns, std::size_t most_filled, Encoder::Lengths lengths,
                                    bool normalize) {
  // A sparse value costs about as much work as sixteen dense ones.
  if (columns > 16 * most_filled) return {columns, Storage::sparse, most_filled / lengths.longest};
  const bool fits_counts = !normalize && lengths.longest <= std::numeric_limits<std::uint16_t>::max();
  return {columns, fits_counts ? Storage::counts : Storage::reals};
}

/// Counts words into a matrix of any storage, in reading order.
class WordCounter {
 public:
  WordCounter(FeatureData& matrix, bool normalize) : matrix_(matrix), normalize_(normalize) {}

  /// Fills `width` columns of a row, from `offset` on. `for_each_word(visit)` calls `visit` with each word.
  void count(std::size_t row, std::size_t offset, std::size_t width, auto for_each_word) {
    if (matrix_.storage == Storage::sparse) {
      scratch_.clear();
      for_each_word([&](std::size_t word) { scratch_.push_back(static_cast<std::uint32_t>(word)); });
      return put_sorted(row, offset);
    }
    const std::size_t start = row * matrix_.stride + offset;
    if (matrix_.storage == Storage::counts)
      return for_each_word([counts = &matrix_.counts[start]](std::size_t word) { ++counts[word]; });
    scratch_.assign(width, 0);
    for_each_word([counts = scratch_.data()](std::size_t word) { ++counts[word]; });
    const float total = divisor(std::accumulate(scratch_.begin(), scratch_.end(), 0U));
    std::ranges::transform(scratch_, &matrix_.reals[start],
                           [total](std::int32_t count) { return static_cast<float>(count) / total; });
  }

 private:
  [[nodiscard]] float divisor(std::size_t windows) const {
    return normalize_ ? static_cast<float>(std::max<std::size_t>(windows, 1)) : 1;
  }

  void put_sorted(std::size_t row, std::size_t offset) {
    std::ranges::sort(scratch_);
    for (std::size_t begin = 0, end = 0; begin < scratch_.size(); begin = end) {
      while (end < scratch_.size() && scratch_[end] == scratch_[begin]) ++end;
      matrix_.put(row, offset + scratch_[begin], static_cast<float>(end - begin) / divisor(scratch_.size()));
    }
  }

  FeatureData& matrix_;
  bool normalize_;
  Indices scratch_;
};

}  // namespace seqsweep
