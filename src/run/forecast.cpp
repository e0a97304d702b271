#include "run/forecast.hpp"

#include <algorithm>

namespace seqsweep {

Forecast::Forecast(std::span<const double> fold_costs, std::span<const Task> roots)
    : trials_(fold_costs.size()), folds_left_(roots.size()) {
  for (std::size_t trial = 0; trial < trials_.size(); ++trial) trials_[trial].fold_cost = fold_costs[trial];
  for (const Task& root : roots) trials_[root.trial].cost_left += fold_costs[root.trial];
}

// Until a trial has measurements of its own, it goes by the others', and they by the estimates.
double Forecast::pace(const Trial& trial) const {
  constexpr double kPriorCost = 0.005;
  const double overall = (overall_.seconds + kPriorCost) / (overall_.cost + kPriorCost);
  return (trial.measured.seconds + kPriorCost * overall) / (trial.measured.cost + kPriorCost);
}

void Forecast::task_ran(const Task& task, double seconds) {
  for (Measured* measured : {&overall_, &trials_[task.trial].measured}) {
    measured->cost += task.cost;
    measured->seconds += seconds;
  }
  task_was_known(task);
}

void Forecast::task_was_known(const Task& task) {
  credited_[task.root] += task.cost;
  trials_[task.trial].cost_left -= task.cost;
}

void Forecast::fold_ended(const Task& root) {
  trials_[root.trial].cost_left -= fold_cost(root) - credited_[root.root];
  credited_.erase(root.root);
  --folds_left_;
}

double Forecast::core_seconds_left() const {
  double seconds = 0;
  for (const Trial& trial : trials_) seconds += std::max(trial.cost_left, 0.0) * pace(trial);
  return seconds;
}

}  // namespace seqsweep
