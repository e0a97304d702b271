#pragma once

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
};

}  // namespace seqsweep
