#pragma once

#include <algorithm>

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

inline std::vector<LinearTerms> as_terms(const std::vector<LinearFunction>& functions) {
  std::vector<LinearTerms> terms;
  for (const LinearFunction& function : functions)
    terms.push_back({function.back(), {function.begin(), function.end() - 1}});
  return terms;
}

/// Turns a function of the chosen columns into one of all columns.
inline void spread_weights(IndexSpan chosen, LinearTerms& function) {
  std::vector<double> all(chosen.empty() ? 0 : std::ranges::max(chosen) + 1);
  for (std::size_t i = 0; i < function.columns.size(); ++i) all[chosen[i]] += function.columns[i];
  function.columns = std::move(all);
}

}  // namespace seqsweep
