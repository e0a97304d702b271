#include "numeric/scatter.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/blas.hpp"

namespace seqsweep {

Scatter::Scatter(std::size_t rows, std::size_t columns)
    : found_{DenseMatrix(std::min(rows, columns), columns), columns > rows} {}

void Scatter::add(const FeatureMatrix& matrix, IndexSpan rows, std::span<const float> weights,
                  const std::vector<double>& means, double scale) {
  const std::size_t columns = matrix.columns();
  std::vector<float> values(columns);
  const auto write_rows = [&](IndexSpan some, double* target) {
    for (const std::size_t row : some) {
      matrix.copy_row(row, values.data());
      const double factor = std::sqrt(scale * weights[row]);
      for (std::size_t column = 0; column < columns; ++column)
        *target++ = (values[column] - means[column]) * factor;
    }
  };
  if (found_.is_wide) {
    write_rows(rows, found_.values[rows_added_]);
    rows_added_ += rows.size();
    return;
  }

  // Products of bits are counts, which lose nothing when the means are taken off afterwards.
  const bool counts = matrix.storage() == Storage::bits && has_unit_weights(rows, weights);
  SquareMatrix products(columns + 1);
  if (counts) column_products(matrix, rows, scale, products);
  constexpr std::size_t kBlock = 256;
  std::vector<double> block(counts ? 0 : kBlock * columns);
  for_each_batch(counts ? IndexSpan() : rows, kBlock, [&](std::size_t /*first*/, IndexSpan some) {
    write_rows(some, block.data());
    add_column_products(block.data(), some.size(), columns, 1, products);
  });
  for (std::size_t i = 0; i < columns; ++i) {
    const double total = counts ? products(i, i) : 0;
    for (std::size_t j = i; j < columns; ++j) found_.values[i][j] += products(i, j) - total * means[j];
  }
}

Deviations Scatter::finish(const std::vector<double>& column_scales) && {
  for (std::size_t row = 0; row < found_.values.rows; ++row) {
    const double row_scale = found_.is_wide ? 1 : column_scales[row];
    for (std::size_t column = 0; column < column_scales.size(); ++column)
      found_.values[row][column] *= row_scale * column_scales[column];
  }
  return std::move(found_);
}

}  // namespace seqsweep
