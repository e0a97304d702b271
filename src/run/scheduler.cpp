#include "run/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "run/ready_queue.hpp"

namespace seqsweep {
namespace {

// Short tasks travel in batches of this many seconds, and a worker gets its next batch at half of it, so
// that it never waits for a message. A worker with a long task gets nothing more until it is done.
constexpr double kBatchSeconds = 0.02;
constexpr std::size_t kMostQueued = 256;

class Scheduler {
 public:
  Scheduler(std::vector<Task> roots, Forecast forecast, Transport& transport, const SchedulerHooks& hooks)
      : transport_(transport),
        hooks_(hooks),
        forecast_(std::move(forecast)),
        ready_(std::move(roots), transport.workers()),
        loads_(transport.workers()) {
    for (std::uint32_t worker = 0; worker < loads_.size(); ++worker) mark_hungry(worker);
  }

  bool run() {
    while (forecast_.folds_left() > 0) {
      if (!hooks_.keep_going(forecast_)) {
        while (std::optional<Report> report = transport_.receive(0)) take_report(std::move(*report));
        return forecast_.folds_left() == 0;
      }
      dispatch();
      if (std::optional<Report> report = transport_.receive(0.1)) take_report(std::move(*report));
    }
    return true;
  }

 private:
  struct Waiter {
    Digest parent;
    std::size_t input;
  };

  /// A task from when it is first needed until it has a result.
  struct Node {
    Task task;  // The stage that is out with a worker, or that waits for children.
    Timing timing;
    bool has_started = false;
    double expected_seconds = 0;
    std::size_t missing_inputs = 0;
    std::vector<Waiter> waiters;
  };

  struct Load {
    double seconds = 0;
    std::size_t tasks = 0;
    bool is_listed = false;
  };

  void mark_hungry(std::uint32_t worker) {
    Load& load = loads_[worker];
    if (load.tasks == 0) {
      load.seconds = 0;
      idle_.push_back(worker);
    } else if (load.seconds < kBatchSeconds / 2 && load.tasks < kMostQueued / 2 &&
               !std::exchange(load.is_listed, true)) {
      running_low_.push_back(worker);
    }
  }

  void dispatch() {
    for (; ready_.size() > 0 && !idle_.empty(); idle_.pop_back()) fill(idle_.back());
    // Near the end, what is left waits for whoever is free first.
    for (; ready_.size() > loads_.size() && !running_low_.empty(); running_low_.pop_front()) {
      loads_[running_low_.front()].is_listed = false;
      fill(running_low_.front());
    }
  }

  void fill(std::uint32_t worker) {
    Load& load = loads_[worker];
    const std::size_t fair_share = std::max<std::size_t>(ready_.size() / (2 * loads_.size()), 1);
    std::vector<Task> batch;
    while (batch.size() < fair_share && load.seconds < kBatchSeconds && load.tasks < kMostQueued) {
      const Task& task = batch.emplace_back(ready_.take(worker));
      Node& node = nodes_[task.id];
      node.task = task;
      node.expected_seconds = forecast_.seconds_for(task);
      load.seconds += node.expected_seconds;
      ++load.tasks;
    }
    if (!batch.empty()) transport_.send(worker, std::move(batch));
  }

  void take_report(Report report) {
    Node& node = nodes_.at(report.id);
    const Task& task = node.task;
    loads_[report.worker].seconds -= node.expected_seconds;
    --loads_[report.worker].tasks;
    mark_hungry(report.worker);
    forecast_.task_ran(task, report.seconds);
    if (!std::exchange(node.has_started, true)) {
      const std::uint32_t index = task.stage == Task::Stage::member ? task.member : task.cell;
      node.timing = {task.root, task.stage,   index, 0, report.worker, transport_.now() - report.seconds,
                     0,         report.kernel};
    }
    node.timing.seconds += report.seconds;
    if (report.outcome.continuation.empty()) {
      complete(report.id, std::move(report.outcome.result));
    } else {
      expand(node, std::move(report.outcome));
    }
  }

  void expand(Node& node, Outcome outcome) {
    node.task = std::move(outcome.continuation.front());
    node.task.inputs.resize(outcome.children.size());
    std::vector<Task> fresh;
    for (std::size_t input = 0; input < outcome.children.size(); ++input) {
      Task& child = outcome.children[input];
      if (std::optional<TaskResult> known = hooks_.find(child.id)) {
        node.task.inputs[input] = std::move(*known);
        forecast_.task_was_known(child);
        continue;
      }
      const auto [entry, is_new] = nodes_.try_emplace(child.id);
      entry->second.waiters.push_back({node.task.id, input});
      ++node.missing_inputs;
      if (is_new) fresh.push_back(std::move(child));
    }
    ready_.add_children(std::move(fresh));
    if (node.missing_inputs == 0) ready_.add_continuation(std::move(node.task));
  }

  void complete(const Digest& id, TaskResult result) {
    Node node = std::move(nodes_.extract(id).mapped());
    for (const Waiter& waiter : node.waiters) {
      Node& parent = nodes_.at(waiter.parent);
      parent.task.inputs[waiter.input] = result;
      if (--parent.missing_inputs == 0) ready_.add_continuation(std::move(parent.task));
    }
    if (node.waiters.empty()) forecast_.fold_ended(node.task);
    hooks_.record({id, std::move(result), std::move(node.timing)});
  }

  Transport& transport_;
  const SchedulerHooks& hooks_;
  Forecast forecast_;
  ReadyQueue ready_;
  std::unordered_map<Digest, Node> nodes_;
  std::vector<Load> loads_;
  std::vector<std::uint32_t> idle_;
  std::deque<std::uint32_t> running_low_;
};

}  // namespace

bool schedule(std::vector<Task> roots, std::span<const double> fold_costs, Transport& transport,
              const SchedulerHooks& hooks) {
  std::ranges::stable_sort(roots, std::greater(), [&](const Task& root) { return fold_costs[root.trial]; });
  Forecast forecast(fold_costs, roots);
  return Scheduler(std::move(roots), std::move(forecast), transport, hooks).run();
}

}  // namespace seqsweep
