#pragma once

#include "numeric/products.hpp"
#include "seqsweep/model.hpp"

namespace seqsweep {

/// Weights for each column, and then the intercept.
using LinearFunction = std::vector<double>;

inline void evaluate(const LinearFunction& function, const FeatureMatrix& features, float* values) {
  multiply(features, function, function.back(), values);
}

/// One column of scores a function.
inline Scores evaluate_all(const std::vector<LinearFunction>& functions, const FeatureMatrix& features) {
  Scores scores(features.rows(), functions.size());
  std::vector<float> values(features.rows());
  for (std::size_t i = 0; i < functions.size(); ++i) {
    evaluate(functions[i], features, values.data());
    for (std::size_t row = 0; row < values.size(); ++row) scores[row][i] = values[row];
  }
  return scores;
}

}  // namespace seqsweep
