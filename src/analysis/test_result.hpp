#pragma once

#include <cmath>
#include <string>

#include "analysis/statistics.hpp"

namespace seqsweep {

/// What a test says of a - b. NaN is what it does not give.
struct TestResult {
  std::string test;
  std::string obstacle{};  ///< "failed" or "pending", when there is no figure.
  std::size_t n = 0;       ///< Folds, records, permutations or data sets.
  double difference = kNoValue;
  double p = kNoValue;
  double p_adjusted = kNoValue;
  double low = kNoValue;
  double high = kNoValue;
  std::string effect{};
  double effect_size = kNoValue;
  double p_wilcoxon = kNoValue;
  int direction = 0;  ///< The side that the test points to. Zero where the interval contradicts it.

  [[nodiscard]] bool is_significant() const { return p_adjusted < kSignificance && direction != 0; }
};

inline int sign_of(double value) {
  return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0);
}

/// Sets `p_adjusted` by Holm's method.
inline void adjust_together(std::span<TestResult> results) {
  std::vector<double> p_values;
  for (const TestResult& result : results) p_values.push_back(result.p);
  const std::vector<double> adjusted = holm_adjusted(p_values);
  for (std::size_t i = 0; i < results.size(); ++i) results[i].p_adjusted = adjusted[i];
}

}  // namespace seqsweep
