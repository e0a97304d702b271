#pragma once

#include <cstddef>
#include <cstdint>

namespace seqsweep {

/// result[i][j] = start[i][j] + the sum over k of left[i][k] * right[k][j].
/// Unlike in BLAS, rows may overlap, as the windows of a convolution do, and nothing is packed first.
struct StridedProduct {
  const float* left;
  std::size_t left_row_stride;
  std::size_t left_term_stride;
  const float* right;
  std::size_t right_stride;
  const float* start;  ///< Null for zeros. It may be the result itself.
  std::size_t start_stride;
  float* result;
  std::size_t result_stride;
  std::size_t rows;
  std::size_t columns;
  std::size_t depth;
};

/// Consecutive windows of `width` positions, each position a run of `channels` values.
struct PoolShape {
  std::size_t windows;
  std::size_t width;
  std::size_t channels;
};

struct ConvolutionKernels {
  void (*multiply)(const StridedProduct& product);

  /// Each window's largest value in each channel, and the first place in the window that has it.
  void (*pool)(const PoolShape& shape, const float* inputs, float* largest, std::uint32_t* winners);

  /// Gives each window's gradient to its winner, and zero to the other places.
  void (*unpool)(const PoolShape& shape, const float* gradient, const std::uint32_t* winners, float* spread);
};

const ConvolutionKernels& convolution_kernels();

}  // namespace seqsweep
