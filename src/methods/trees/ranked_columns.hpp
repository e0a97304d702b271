#pragma once

#include <limits>

#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// A dense matrix by column, with each value replaced by its rank among the column's distinct values.
struct RankedColumns {
  struct Column {
    std::vector<float> values;  ///< Distinct and ascending.
    std::uint32_t commonest = 0;
    std::size_t commonest_rows = 0;
  };

  std::size_t rows = 0;
  std::vector<Column> columns;
  Aligned<std::uint32_t> ranks;

  explicit RankedColumns(const FeatureMatrix& features);

  [[nodiscard]] std::size_t most_distinct() const;
  [[nodiscard]] std::size_t total_distinct() const;
};

/// A bin for each distinct value of each column, and for each row its bins, but for the commonest values.
struct BinLists {
  static constexpr std::size_t kMostBins = std::numeric_limits<std::uint16_t>::max();

  std::vector<std::size_t> first_bin{0};  ///< Of each column, and then the total.
  std::vector<std::size_t> row_starts{0};
  std::vector<std::uint16_t> entries;

  BinLists() = default;
  explicit BinLists(const RankedColumns& ranked);

  [[nodiscard]] std::size_t size() const { return first_bin.back(); }
  [[nodiscard]] std::span<const std::uint16_t> of_row(std::size_t row) const {
    return {entries.data() + row_starts[row], entries.data() + row_starts[row + 1]};
  }
};

}  // namespace seqsweep
