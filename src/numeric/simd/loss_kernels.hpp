#pragma once

#include <cstddef>
#include <cstdint>

namespace seqsweep {

/// Labels and weights for a padded number of rows. Padding has no weight.
struct LossTargets {
  const std::uint32_t* labels;
  const float* weights;
  std::size_t rows;
  std::size_t classes;
};

struct LossKernels {
  /// Returns the weighted cross-entropy of softmax(logits), and writes its gradient: weight * (probability -
  /// truth). Both arrays go by class and then by row, and may be the same.
  double (*cross_entropy)(const LossTargets& targets, const float* logits, float* gradient);
};

const LossKernels& loss_kernels();

}  // namespace seqsweep
