#include "analysis/permutation_test.hpp"

#include "experiment/metrics.hpp"

namespace seqsweep {
namespace {

double mean_of_first_repeat(const TrialScores& scores, std::size_t metric) {
  std::vector<double> values;
  for (const ScoredUnit& unit : scores.units) {
    if (unit.repeat == 0) values.push_back(unit.failed ? kNoValue : unit.metrics.at(metric));
  }
  return mean_of(values);
}

}  // namespace

TestResult permutation_test(const ScoredTrial& trial, const std::string& metric, Alternative alternative) {
  constexpr double kRounding = 1e-12;
  const std::size_t index = metric_index(metric, trial.data->class_names);
  TestResult result{"permutation", trial.scores.pending > 0 ? "pending" : trial.obstacle()};
  const double observed = mean_of_first_repeat(trial.scores, index);
  if (!result.obstacle.empty() || std::isnan(observed)) return result;
  Tails counts{1, 1};
  std::vector<double> by_chance;
  for (const TrialScores& scores : trial.shuffled) {
    if (scores.pending > 0) continue;
    const double value = mean_of_first_repeat(scores, index);
    counts.lower += value > observed + kRounding ? 0 : 1;
    counts.upper += value < observed - kRounding ? 0 : 1;
    if (!std::isnan(value)) by_chance.push_back(value);
    ++result.n;
  }
  const auto total = static_cast<double>(result.n + 1);
  result.p = Tails{counts.lower / total, counts.upper / total}.p(alternative);
  result.difference = observed - mean_of(by_chance);
  result.effect = "z_score";
  result.effect_size = result.difference / std::sqrt(variance_of(by_chance));
  result.direction = sign_of(counts.lower - counts.upper);
  return result;
}

}  // namespace seqsweep
