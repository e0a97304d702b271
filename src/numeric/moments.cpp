#include "numeric/moments.hpp"

#include <algorithm>

namespace seqsweep {

ColumnMoments column_moments(const FeatureMatrix& matrix, IndexSpan rows, std::span<const float> weights) {
  const std::size_t columns = matrix.columns();
  const bool is_dense = matrix.storage() == Storage::counts || matrix.storage() == Storage::reals;
  // Dense values are measured from the first row, so that a large mean does not cancel the variance.
  std::vector<float> origin(columns);
  if (is_dense && !rows.empty()) matrix.copy_row(rows.front(), origin.data());
  std::vector<double> sums(columns);
  std::vector<double> squares(columns);
  std::vector<float> values(is_dense ? columns : 0);
  double total = 0;
  for (const std::size_t row : rows) {
    const double weight = weights[row];
    const auto add = [&](std::size_t column, double value) {
      sums[column] += weight * value;
      squares[column] += weight * value * value;
    };
    total += weight;
    if (is_dense) {
      matrix.copy_row(row, values.data());
      for (std::size_t column = 0; column < columns; ++column)
        add(column, double{values[column]} - origin[column]);
    } else {
      matrix.for_each_nonzero(row, add);
    }
  }
  for (std::size_t column = 0; column < columns; ++column) {
    const double mean = sums[column] / total;
    const double variance = squares[column] / total - mean * mean;
    squares[column] = variance > 1e-12 * mean * mean ? variance : 0;
    sums[column] = mean + origin[column];
  }
  return {std::move(sums), std::move(squares)};
}

}  // namespace seqsweep
