#pragma once

#include "run/forecast.hpp"
#include "run/transport.hpp"
#include "store/results.hpp"
#include "store/unfinished_work.hpp"

namespace seqsweep {

/// A task that was under way at this many deaths runs alone. If that process dies too, the task has failed.
inline constexpr unsigned kDeathsBeforeRunningAlone = 3;

/// What the scheduler needs of the world besides workers.
struct SchedulerHooks {
  /// The result of a task that has run before.
  std::function<std::optional<TaskResult>(const Digest& id)> find;
  std::function<void(TaskRecord)> record;
  /// Called at least ten times a second. False stops the run, and abandons the tasks under way.
  std::function<bool(const Forecast&)> keep_going;
  UnfinishedWork& unfinished;
};

struct Ending {
  bool is_complete = false;
  std::size_t lost_workers = 0;
  std::size_t shared_wolves = 0;  ///< Those that spare workers judged.
};

/// Runs `roots` and all that they yield, each identity once. The roots' identities must differ.
/// `fold_costs` has the whole cost of one root of each trial.
Ending schedule(std::vector<Task> roots, std::span<const double> fold_costs, Transport& transport,
                const SchedulerHooks& hooks);

}  // namespace seqsweep
