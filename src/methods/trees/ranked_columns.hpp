#pragma once

#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// A dense matrix by column, with each value replaced by its rank among the column's distinct values.
struct RankedColumns {
  std::size_t rows = 0;
  std::vector<std::vector<float>> distinct;  ///< Ascending, for each column.
  Indices ranks;

  explicit RankedColumns(const FeatureMatrix& features);

  [[nodiscard]] std::size_t most_distinct() const;
};

}  // namespace seqsweep
