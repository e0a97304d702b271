#pragma once

#include <cstddef>

namespace seqsweep {

inline constexpr std::size_t kMostCholeskyOrder = 128;

/// For systems so small that LAPACK spends most of its time on calls and copies.
struct CholeskyKernels {
  /// As solve_positive_definite(). The matrix has `stride` rows of `stride` finite values, a padded number.
  bool (*solve)(double* matrix, std::size_t order, std::size_t stride, double* right_side);
};

const CholeskyKernels& cholesky_kernels();

}  // namespace seqsweep
