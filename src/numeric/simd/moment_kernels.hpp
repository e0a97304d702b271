#pragma once

#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// The file is built without fused operations, so that every instruction set gives the same bits.
struct MomentKernels {
  /// Adds each of the dense rows' weighted differences from `origin`, and their squares. All three are
  /// padded.
  void (*add_moments)(const FeatureData& matrix, IndexSpan rows, const float* weights, const double* origin,
                      double* sums, double* squares);
};

const MomentKernels& moment_kernels();

}  // namespace seqsweep
