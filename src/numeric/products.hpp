#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// products[row] = offset + row . weights. A row's product does not depend on the other rows.
void multiply(const FeatureMatrix& matrix, std::span<const double> weights, double offset, float* products);

/// sums += weights[row] * row, for each row in `rows`. `sums` holds padded(columns) values.
void add_rows(const FeatureMatrix& matrix, IndexSpan rows, const float* weights, double* sums);

/// A square matrix whose rows are padded.
struct SquareMatrix {
  std::size_t size = 0;
  std::size_t stride = 0;
  Aligned<double> values;

  explicit SquareMatrix(std::size_t rows) : size(rows), stride(padded(rows)), values(stride * stride) {}

  double& operator()(std::size_t row, std::size_t column) { return values[row * stride + column]; }
  double operator()(std::size_t row, std::size_t column) const { return values[row * stride + column]; }
};

/// Sets the upper triangle of `products` to X'X times `scale`, where X is the given rows with a column of
/// ones appended.
void column_products(const FeatureMatrix& matrix, IndexSpan rows, double scale, SquareMatrix& products);

double dot(std::span<const double> a, std::span<const double> b);

/// Writes some rows as floats, column after column, each padded with zeros.
void copy_by_column(const FeatureMatrix& matrix, IndexSpan rows, float* columns);

/// Sums of bits are then counts, and exact in single precision.
inline bool has_unit_weights(IndexSpan rows, std::span<const float> weights) {
  return std::ranges::all_of(rows, [&](std::size_t row) { return weights[row] == 1; });
}

/// Summed in double precision.
double total_of(std::span<const float> values);

}  // namespace seqsweep
