#pragma once

#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// Inner loops over bit-packed rows.
struct BitKernels {
  /// Transposes consecutive 64 x 64 tiles in place.
  void (*transpose_tiles)(std::uint64_t* tiles, std::size_t count);

  /// Adds row . weights to each product. `weights` is padded to whole words.
  void (*multiply)(const FeatureData& matrix, const float* weights, float* products);

  /// sums += weights[row] * row, for each of `rows`.
  void (*add_rows)(const FeatureData& matrix, IndexSpan rows, const float* weights, double* sums);

  /// sums += row, for each of `rows`.
  void (*count_rows)(const FeatureData& matrix, IndexSpan rows, double* sums);

  /// The upper triangle of scaled column products, from the layout of bit_columns().
  void (*column_products)(const std::uint64_t* columns, std::size_t blocks, std::size_t block_stride,
                          std::size_t count, double scale, double* products, std::size_t product_stride);

  /// For one row against `count` others: the bits set in both, or else in exactly one. Word w of other
  /// row r stands at others[w * count + r], and `count` is padded.
  void (*count_pairs)(const std::uint64_t* row, std::size_t words, const std::uint64_t* others,
                      std::size_t count, bool in_both, float* results);

  /// From the layout of bit_columns() to `rows` floats a column, a padded number.
  void (*spread_columns)(const std::uint64_t* columns, std::size_t block_stride, std::size_t count,
                         std::size_t rows, float* values);
};

const BitKernels& bit_kernels();

}  // namespace seqsweep
