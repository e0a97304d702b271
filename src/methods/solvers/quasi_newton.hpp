#pragma once

#include <functional>
#include <vector>

namespace seqsweep {

/// Returns a smooth, convex function's value at a point, and writes its gradient.
using Objective = std::function<double(const std::vector<double>& point, std::vector<double>& gradient)>;

struct MinimizeOptions {
  double tolerance;  ///< It stops when no part of the gradient is larger.
  std::size_t most_steps;
  std::vector<double> l1_weights{};  ///< Adds weight * |x| for each variable, unless empty.
};

/// Limited-memory BFGS. With L1 terms it is the orthant-wise form of Andrew and Gao (2007).
std::vector<double> minimize(const Objective& objective, std::vector<double> start,
                             const MinimizeOptions& options);

}  // namespace seqsweep
