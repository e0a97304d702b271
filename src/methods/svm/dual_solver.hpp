#pragma once

#include "numeric/kernel_rows.hpp"

namespace seqsweep {

struct DualSolution {
  std::vector<double> coefficients;  ///< Each row's sign times its multiplier.
  double intercept = 0;
};

/// Solves libsvm's two-class problem, with its stopping rule. `signed_caps` is as for solve_linear_svm().
DualSolution solve_dual_svm(KernelRows rows, std::span<const float> signed_caps, double tolerance);

}  // namespace seqsweep
