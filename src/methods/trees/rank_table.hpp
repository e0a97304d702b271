#pragma once

#include "methods/trees/ranked_columns.hpp"

namespace seqsweep {

/// The ranks of RankedColumns in a narrower type, laid out for trees to read one column of a node at a time.
template <class Rank>
class RankTable {
 public:
  struct Column {
    const Rank* first;
    std::size_t stride;

    Rank operator[](std::size_t row) const { return first[row * stride]; }
  };

  /// A forest draws new columns at every node. Read by row, a small node of a tall matrix and all below it
  /// stay in cache.
  RankTable(const RankedColumns& ranked, bool draws_columns)
      : rows_(ranked.rows),
        columns_(ranked.columns.size()),
        by_column_(ranked.ranks.begin(), ranked.ranks.end()) {
    if (!draws_columns || rows_ < std::max(16 * columns_, kSmallNode)) return;
    by_row_.resize(by_column_.size());
    for (std::size_t first = 0; first < rows_; first += kSmallNode) {
      for (std::size_t column = 0, width = columns_; column < width; ++column) {
        const Column source = of(column, rows_);
        Rank* target = &by_row_[column];
        for (std::size_t row = first, end = std::min(first + kSmallNode, rows_); row < end; ++row)
          target[row * width] = source[row];
      }
    }
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }

  [[nodiscard]] Column of(std::size_t column, std::size_t node_size) const {
    if (node_size < kSmallNode && !by_row_.empty()) return {&by_row_[column], columns_};
    return {&by_column_[column * rows_], 1};
  }

 private:
  static constexpr std::size_t kSmallNode = 256;

  std::size_t rows_;
  std::size_t columns_;
  Aligned<Rank> by_column_;
  Aligned<Rank> by_row_;
};

}  // namespace seqsweep
