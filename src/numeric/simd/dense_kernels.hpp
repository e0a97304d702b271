#pragma once

#include "numeric/measure.hpp"
#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// Rows that stand side by side in a panel, one column after another.
inline constexpr std::size_t kPanelRows = 32;

/// Inner loops over dense rows of counts or reals.
struct DenseKernels {
  /// Adds row . weights to each product. `weights` is padded.
  void (*multiply)(const FeatureData& matrix, const float* weights, float* products);

  /// sums += weights[row] * row, for each of `rows`.
  void (*add_rows)(const FeatureData& matrix, IndexSpan rows, const float* weights, double* sums);

  /// Writes sixteen rows of reals as sixteen values of each column, `stride` apart.
  void (*transpose_rows)(const float* const* rows, std::size_t columns, float* values, std::size_t stride);

  /// Measures each query against the rows of one panel, into a row of `results` each. Every result is
  /// summed in column order, so it does not depend on how rows are batched.
  void (*measure_panel)(Measure measure, std::span<const float* const> queries, const float* panel,
                        std::size_t columns, float* results, std::size_t result_stride);
};

const DenseKernels& dense_kernels();

}  // namespace seqsweep
