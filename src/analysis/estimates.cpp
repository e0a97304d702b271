#include "analysis/estimates.hpp"

#include <cmath>

#include "analysis/bootstrap.hpp"

namespace seqsweep {

double test_to_training(const ScoredTrial& trial) {
  const std::vector<Indices>& folds = trial.protocol->test_rows.front();
  if (folds.size() > 1) return 1 / static_cast<double>(folds.size() - 1);
  const std::size_t records =
      trial.data->training_count > 0 ? trial.data->training_count : trial.data->labels.size();
  return static_cast<double>(folds.front().size()) / static_cast<double>(records - folds.front().size());
}

MeanEstimate estimate_over_folds(const ScoredTrial& trial, const std::string& metric) {
  const std::optional<std::size_t> index = trial.find_metric(metric);
  if (!index || !trial.obstacle().empty()) return {};
  const std::vector<double> values = trial.values(*index);
  // Repeats of one fixed split differ only by their seeds, which says nothing of other data.
  if (trial.protocol->is_single_pass()) return {mean_of(values), std::sqrt(variance_of(values))};
  return estimate_mean(values, test_to_training(trial));
}

std::vector<MeanEstimate> estimate_metrics(const ScoredTrial& trial,
                                           const std::vector<std::string>& metrics) {
  std::vector<MeanEstimate> estimates;
  std::vector<std::size_t> indices;
  for (const std::string& metric : metrics) {
    estimates.push_back(estimate_over_folds(trial, metric));
    indices.push_back(trial.find_metric(metric).value_or(0));
  }
  if (!trial.protocol->is_single_pass() || !trial.obstacle().empty()) return estimates;
  const std::vector<std::vector<double>> resampled = bootstrap_metrics(trial, indices);
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    const BootstrapSpread spread = spread_of(resampled[i]);
    const double shift = estimates[i].mean - trial.values(indices[i]).front();
    estimates[i].low = spread.low + shift;
    estimates[i].high = spread.high + shift;
  }
  return estimates;
}

}  // namespace seqsweep
