#include "numeric/products.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "numeric/bit_columns.hpp"
#include "numeric/blas.hpp"
#include "numeric/simd/bit_kernels.hpp"
#include "numeric/simd/dense_kernels.hpp"

namespace seqsweep {
namespace {

// Kernels add in single precision. Fixed blocks of rows bound the rounding, and keep the rows in cache.
constexpr std::size_t kBlockRows = 256;

void bit_column_products(const FeatureData& matrix, IndexSpan rows, double scale, SquareMatrix& products) {
  const Aligned<std::uint64_t> columns = bit_columns(matrix, rows);
  bit_kernels().column_products(columns.data(), words_for(rows.size()), 64 * matrix.stride, matrix.columns,
                                scale, products.values.data(), products.stride);
  for (std::size_t i = 0; i < matrix.columns; ++i) products(i, matrix.columns) = products(i, i);
  products(matrix.columns, matrix.columns) = scale * static_cast<double>(rows.size());
}

}  // namespace

void multiply(const FeatureMatrix& matrix, std::span<const double> weights, double offset, float* products) {
  const FeatureData& data = matrix.data();
  if (data.storage == Storage::sparse) {
    for (std::size_t row = 0; row < data.rows; ++row) {
      double sum = offset;
      matrix.for_each_nonzero(row, [&](std::size_t column, float value) { sum += weights[column] * value; });
      products[row] = static_cast<float>(sum);
    }
    return;
  }
  Aligned<float> narrow(round_up(data.columns, 64));
  std::copy_n(weights.begin(), data.columns, narrow.begin());
  std::fill_n(products, data.rows, static_cast<float>(offset));
  if (data.storage == Storage::bits) {
    bit_kernels().multiply(data, narrow.data(), products);
  } else {
    dense_kernels().multiply(data, narrow.data(), products);
  }
}

void add_rows(const FeatureMatrix& matrix, IndexSpan rows, const float* weights, double* sums) {
  if (matrix.storage() == Storage::sparse) {
    for (const std::uint32_t row : rows) {
      const double weight = weights[row];
      matrix.for_each_nonzero(row, [&](std::size_t column, float value) { sums[column] += weight * value; });
    }
    return;
  }
  constexpr std::size_t kWorthCounting = 48;
  if (matrix.storage() == Storage::bits && rows.size() >= kWorthCounting &&
      has_unit_weights(rows, {weights, matrix.rows()}))
    return bit_kernels().count_rows(matrix.data(), rows, sums);
  const auto kernel = matrix.storage() == Storage::bits ? bit_kernels().add_rows : dense_kernels().add_rows;
  for_each_batch(rows, kBlockRows, [&](std::size_t /*first*/, IndexSpan block) {
    kernel(matrix.data(), block, weights, sums);
  });
}

void column_products(const FeatureMatrix& matrix, IndexSpan rows, double scale, SquareMatrix& products) {
  if (matrix.storage() == Storage::bits) return bit_column_products(matrix.data(), rows, scale, products);
  std::ranges::fill(products.values, 0.0);
  const std::size_t width = matrix.columns() + 1;
  std::vector<float> row(width, 1.0F);
  std::vector<double> wide;
  for_each_batch(rows, kBlockRows, [&](std::size_t /*first*/, IndexSpan block) {
    wide.clear();
    for (const std::uint32_t index : block) {
      matrix.copy_row(index, row.data());
      wide.insert(wide.end(), row.begin(), row.end());
    }
    add_column_products(wide.data(), block.size(), width, scale, products);
  });
}

double dot(std::span<const double> a, std::span<const double> b) {
  constexpr std::size_t kWorthACall = 256;
  return a.size() < kWorthACall ? std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0) : long_dot(a, b);
}

void copy_by_column(const FeatureMatrix& matrix, IndexSpan rows, float* columns) {
  const FeatureData& data = matrix.data();
  const std::size_t stride = padded(rows.size());
  if (data.storage == Storage::bits) {
    return bit_kernels().spread_columns(bit_columns(data, rows).data(), 64 * data.stride, data.columns,
                                        stride, columns);
  }
  if (data.storage != Storage::sparse) {
    // Sixteen rows at a time fill whole cache lines. The first copy stays zero, for the padding.
    Aligned<float> copies((data.storage == Storage::reals ? 1 : 17) * data.stride);
    for (std::size_t first = 0; first < rows.size(); first += 16) {
      std::array<const float*, 16> tile;
      tile.fill(copies.data());
      for (std::size_t i = 0; i < std::min(tile.size(), rows.size() - first); ++i) {
        if (data.storage == Storage::counts)
          matrix.copy_row(rows[first + i], copies.data() + (i + 1) * data.stride);
        tile[i] = data.storage == Storage::counts ? copies.data() + (i + 1) * data.stride
                                                  : data.reals.data() + rows[first + i] * data.stride;
      }
      dense_kernels().transpose_rows(tile.data(), data.columns, columns + first, stride);
    }
    return;
  }
  std::fill_n(columns, data.columns * stride, 0.0F);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    matrix.for_each_nonzero(rows[i],
                            [&](std::size_t column, float value) { columns[column * stride + i] = value; });
  }
}

double total_of(std::span<const float> values) {
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                               [](double value) { return value; });
}

}  // namespace seqsweep
