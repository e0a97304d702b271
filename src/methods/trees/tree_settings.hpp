#pragma once

#include "numeric/simd/split_kernels.hpp"
#include "seqsweep/method.hpp"

namespace seqsweep {

/// How to grow a tree on a matrix of a given size.
struct TreeSettings {
  Criterion criterion = Criterion::gini;
  std::size_t max_depth = 0;
  std::size_t min_samples_split = 2;
  std::size_t min_samples_leaf = 1;
  std::size_t max_features = 0;
  bool random_thresholds = false;
  bool in_sequence =
      false;  ///< The trees are always grown in one order, so each may build on the last one's sums.

  /// From the parameters of tree_parameters(). Without a `criterion` among them, the tree is for regression.
  TreeSettings(const Parameters& parameters, std::size_t rows, std::size_t columns);
};

Parameter criterion_parameter();

/// `own`, followed by the limits that every tree method takes.
std::vector<Parameter> tree_parameters(std::vector<Parameter> own, Value max_depth, Value max_features);

/// Core-seconds to grow one tree, roughly.
double tree_cost(const Parameters& parameters, const Shape& shape);

}  // namespace seqsweep
