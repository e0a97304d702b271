#pragma once

#include "numeric/kernel_function.hpp"
#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

struct DualSolution {
  std::vector<double> coefficients;  ///< Each row's sign times its multiplier.
  double intercept = 0;
};

/// Solves libsvm's two-class problem, with its stopping rule. `signed_caps` is as for solve_linear_svm().
DualSolution solve_dual_svm(const FeatureMatrix& features, std::span<const float> signed_caps,
                            const KernelFunction& kernel, double tolerance);

}  // namespace seqsweep
