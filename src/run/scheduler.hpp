#pragma once

#include "run/forecast.hpp"
#include "run/transport.hpp"
#include "store/results.hpp"

namespace seqsweep {

/// What the scheduler needs of the world besides workers.
struct SchedulerHooks {
  /// The result of a task that has run before.
  std::function<std::optional<TaskResult>(const Digest& id)> find;
  std::function<void(TaskRecord)> record;
  /// Called at least ten times a second. False stops the run, and abandons the tasks under way.
  std::function<bool(const Forecast&)> keep_going;
};

/// Runs `roots` and all that they yield, each identity once. The roots' identities must differ.
/// `fold_costs` has the whole cost of one root of each trial. Returns whether everything ran.
bool schedule(std::vector<Task> roots, std::span<const double> fold_costs, Transport& transport,
              const SchedulerHooks& hooks);

}  // namespace seqsweep
