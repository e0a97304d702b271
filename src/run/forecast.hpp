#pragma once

#include <unordered_map>

#include "experiment/task.hpp"

namespace seqsweep {

/// Turns the methods' rough costs into seconds, trial by trial, from the tasks that have run.
class Forecast {
 public:
  /// `fold_costs` has the whole cost of one fold of each trial.
  Forecast(std::span<const double> fold_costs, std::span<const Task> roots);

  [[nodiscard]] double fold_cost(const Task& root) const { return trials_[root.trial].fold_cost; }
  [[nodiscard]] double fold_seconds(const Task& root) const {
    return fold_cost(root) * pace(trials_[root.trial]);
  }
  [[nodiscard]] double seconds_for(const Task& task) const { return task.cost * pace(trials_[task.trial]); }

  void task_ran(const Task& task, double seconds);
  /// An earlier run did it.
  void task_was_known(const Task& task);
  void fold_ended(const Task& root);

  [[nodiscard]] std::size_t folds_left() const { return folds_left_; }
  [[nodiscard]] double core_seconds_spent() const { return overall_.seconds; }
  [[nodiscard]] double core_seconds_left() const;

 private:
  struct Measured {
    double cost = 0;
    double seconds = 0;
  };

  struct Trial {
    double fold_cost = 0;
    double cost_left = 0;
    Measured measured;
  };

  [[nodiscard]] double pace(const Trial& trial) const;

  std::vector<Trial> trials_;
  Measured overall_;
  std::unordered_map<Digest, double> credited_;  // Of the folds under way.
  std::size_t folds_left_;
};

}  // namespace seqsweep
