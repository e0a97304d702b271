#include "numeric/moments.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "numeric/bit_columns.hpp"
#include "numeric/products.hpp"
#include "numeric/simd/moment_kernels.hpp"

namespace seqsweep {
namespace {

/// Zero where only rounding is left.
double settled_variance(double mean, double mean_square) {
  const double variance = mean_square - mean * mean;
  return variance > 1e-12 * mean * mean ? variance : 0;
}

}  // namespace

ColumnMoments column_moments(const FeatureMatrix& matrix, IndexSpan rows, std::span<const float> weights) {
  const std::size_t columns = matrix.columns();
  std::vector<double> origin(padded(columns));
  std::vector<double> sums(origin.size());
  std::vector<double> squares(origin.size());
  if (matrix.is_dense()) {
    // Values are measured from the first row, so that a large mean does not cancel the variance.
    if (!rows.empty())
      matrix.for_each_nonzero(rows.front(), [&](std::size_t column, float value) { origin[column] = value; });
    moment_kernels().add_moments(matrix.data(), rows, weights.data(), origin.data(), sums.data(),
                                 squares.data());
  } else if (matrix.storage() == Storage::bits && has_unit_weights(rows, weights)) {
    add_rows(matrix, rows, weights.data(), sums.data());
    squares = sums;
  } else {
    for (const std::size_t row : rows) {
      matrix.for_each_nonzero(row, [&, weight = double{weights[row]}](std::size_t column, double value) {
        sums[column] += weight * value;
        squares[column] += weight * value * value;
      });
    }
  }
  double total = 0;
  for (const std::size_t row : rows) total += weights[row];
  sums.resize(columns);
  squares.resize(columns);
  for (std::size_t column = 0; column < columns; ++column) {
    const double mean = sums[column] / total;
    squares[column] = settled_variance(mean, squares[column] / total);
    sums[column] = mean + origin[column];
  }
  return {std::move(sums), std::move(squares)};
}

double overall_variance(const FeatureMatrix& matrix) {
  const FeatureData& data = matrix.data();
  double sum = 0;
  double squares = 0;
  for (const std::uint64_t word : data.bits) squares = sum += std::popcount(word);
  const auto add = [&](const auto& values) {
    // Separate sums, so that the loop vectorizes.
    std::array<double, 16> sums{};
    std::array<double, 16> sums_of_squares{};
    const auto add_run = [&](std::size_t first, std::size_t count) {
      for (std::size_t i = 0; i < count; ++i) {
        const double value = values[first + i];
        sums[i] += value;
        sums_of_squares[i] += value * value;
      }
    };
    const std::size_t whole = values.size() - values.size() % sums.size();
    for (std::size_t first = 0; first < whole; first += sums.size()) add_run(first, sums.size());
    add_run(whole, values.size() - whole);
    sum = std::accumulate(sums.begin(), sums.end(), sum);
    squares = std::accumulate(sums_of_squares.begin(), sums_of_squares.end(), squares);
  };
  add(data.counts);
  add(data.reals);
  const double count = static_cast<double>(data.rows) * static_cast<double>(data.columns);
  return settled_variance(sum / count, squares / count);
}

Indices used_columns(const FeatureMatrix& matrix) {
  std::vector<std::uint8_t> is_used(matrix.columns());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    matrix.for_each_nonzero(row, [&](std::size_t column, float /*value*/) { is_used[column] = 1; });
  }
  Indices used = indices_where(is_used.size(), [&](std::size_t column) { return is_used[column] != 0; });
  used.shrink_to_fit();
  return used;
}

FeatureMatrix centred_if_far(const FeatureMatrix& matrix, std::vector<double>& shifts) {
  shifts.assign(matrix.columns(), 0);
  if (matrix.storage() == Storage::bits || matrix.storage() == Storage::sparse) return matrix;
  const ColumnMoments moments =
      column_moments(matrix, all_indices(matrix.rows()), std::vector<float>(matrix.rows(), 1));
  const auto is_near = [](double mean, double variance) {
    return mean * mean <= 100 * variance || (variance == 0 && std::abs(mean) <= 1);
  };
  if (std::ranges::equal(moments.means, moments.variances, is_near)) return matrix;
  shifts = moments.means;
  FeatureData centred(Storage::reals, matrix.rows(), matrix.columns());
  for (std::size_t row = 0; row < centred.rows; ++row) {
    float* values = &centred.reals[row * centred.stride];
    matrix.copy_row(row, values);
    for (std::size_t column = 0; column < shifts.size(); ++column)
      values[column] = static_cast<float>(values[column] - shifts[column]);
  }
  return FeatureMatrix(std::move(centred));
}

bool has_negative(const FeatureMatrix& matrix) {
  // Without an early exit the loop vectorizes.
  int found = 0;
  for (const float value : matrix.data().reals) found |= value < 0 ? 1 : 0;
  return found != 0;
}

FeatureMatrix transposed(const FeatureMatrix& matrix) {
  if (matrix.storage() == Storage::bits) return FeatureMatrix(transpose_bits(matrix.data()));
  const bool is_sparse = matrix.storage() == Storage::sparse;
  FeatureData turned(is_sparse ? Storage::sparse : Storage::reals, matrix.columns(), matrix.rows());
  if (!is_sparse) {
    copy_by_column(matrix, all_indices(matrix.rows()), turned.reals.data());
    return FeatureMatrix(std::move(turned));
  }
  const FeatureData& data = matrix.data();
  std::vector<std::size_t> next(matrix.columns() + 1);
  for (const std::size_t column : data.sparse_columns) ++next[column + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  turned.row_starts = next;
  turned.sparse_columns.resize(data.reals.size());
  turned.reals.resize(data.reals.size());
  for (std::uint32_t row = 0; row < data.rows; ++row) {
    matrix.for_each_nonzero(row, [&](std::size_t column, float value) {
      turned.sparse_columns[next[column]] = row;
      turned.reals[next[column]++] = value;
    });
  }
  return FeatureMatrix(std::move(turned));
}

}  // namespace seqsweep
