#include "run/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "run/ready_queue.hpp"
#include "run/spare_workers.hpp"

namespace seqsweep {
namespace {

// Short tasks travel in batches of this many seconds, and a worker gets its next batch at half of it, so
// that it never waits for a message. A worker with a long task gets nothing more until it is done.
constexpr double kBatchSeconds = 0.02;
constexpr std::size_t kMostQueued = 256;
constexpr double kTickSeconds = 0.1;

class Scheduler {
 public:
  Scheduler(std::vector<Task> roots, Forecast forecast, Transport& transport, const SchedulerHooks& hooks)
      : transport_(transport),
        hooks_(hooks),
        forecast_(std::move(forecast)),
        ready_(std::move(roots), transport.workers(), forecast_),
        spare_(transport),
        loads_(transport.workers()) {
    for (std::uint32_t worker = 0; worker < loads_.size(); ++worker) mark_hungry(worker);
  }

  Ending run() {
    for (double next_tick = 0; forecast_.folds_left() > 0 && hooks_.keep_going(forecast_);) {
      if (transport_.now() >= next_tick) {
        next_tick = transport_.now() + kTickSeconds;
        ready_.set_seconds_left(forecast_.core_seconds_left() / static_cast<double>(loads_.size()));
      }
      dispatch();
      if (std::optional<Report> report = transport_.receive(kTickSeconds)) take_report(std::move(*report));
    }
    while (std::optional<Report> report = transport_.receive(0)) {
      if (report->kind != Report::Kind::offer) take_report(std::move(*report));
    }
    return {forecast_.folds_left() == 0, lost_workers_, spare_.items_done()};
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
    std::deque<Digest> tasks;
    bool is_listed = false;
    bool is_lost = false;
  };

  void mark_hungry(std::uint32_t worker) {
    Load& load = loads_[worker];
    if (load.tasks.empty()) {
      load.seconds = 0;
      idle_.push_back(worker);
    } else if (load.seconds < kBatchSeconds / 2 && load.tasks.size() < kMostQueued / 2 &&
               !std::exchange(load.is_listed, true)) {
      running_low_.push_back(worker);
    }
  }

  void dispatch() {
    while (ready_.size() > 0 && !idle_.empty()) {
      if (fill(idle_.back())) idle_.pop_back();
    }
    // Near the end, what is left waits for whoever is free first.
    for (; ready_.size() > loads_.size() && !running_low_.empty(); running_low_.pop_front()) {
      Load& load = loads_[running_low_.front()];
      load.is_listed = false;
      if (!load.tasks.empty()) fill(running_low_.front());
    }
    if (!suspects_.empty() && idle_.size() + lost_workers_ == loads_.size()) run_suspect_alone();
    if (!idle_.empty()) spare_.announce();
  }

  /// Returns whether the worker was sent anything.
  bool fill(std::uint32_t worker) {
    const Load& load = loads_[worker];
    const std::size_t fair_share = std::max<std::size_t>(ready_.size() / (2 * loads_.size()), 1);
    std::vector<Task> batch;
    while (ready_.size() > 0 && batch.size() < fair_share && load.seconds < kBatchSeconds &&
           load.tasks.size() < kMostQueued) {
      Task task = ready_.take(worker);
      const unsigned deaths = hooks_.unfinished.deaths(task);
      if (deaths < kDeathsBeforeRunningAlone) {
        assign(worker, batch.emplace_back(std::move(task)));
      } else if (deaths == kDeathsBeforeRunningAlone) {
        suspects_.push_back(std::move(task));
      } else {
        give_up(task);
      }
    }
    if (batch.empty()) return false;
    send(worker, std::move(batch));
    return true;
  }

  void assign(std::uint32_t worker, const Task& task) {
    Node& node = nodes_[task.id];
    node.task = task;
    node.expected_seconds = forecast_.seconds_for(task);
    loads_[worker].seconds += node.expected_seconds;
    loads_[worker].tasks.push_back(task.id);
  }

  void send(std::uint32_t worker, std::vector<Task> batch) {
    hooks_.unfinished.note_sent(worker, batch);
    transport_.send(worker, std::move(batch));
  }

  /// Nothing else is ready, and nothing can become so before this task ends.
  void run_suspect_alone() {
    // The last worker is the least likely to share the master's process, whose death no MPI survives.
    const auto last = std::ranges::max_element(idle_);
    assign(*last, suspects_.back());
    send(*last, {std::move(suspects_.back())});
    suspects_.pop_back();
    idle_.erase(last);
  }

  void give_up(const Task& task) {
    nodes_[task.id].task = task;
    const std::string cause =
        "its process died four times, the last with no other task running; it may need more memory";
    end_task({task.id, {{true, cause}, {}, {}}, 0, 0, ""});
  }

  void take_report(Report report) {
    const std::uint32_t worker = report.worker;
    Load& load = loads_[worker];
    if (load.is_lost) return;
    if (report.kind == Report::Kind::lost) return lose_worker(std::move(report));
    if (report.kind == Report::Kind::offer) return spare_.take_offer(report, idle_);
    if (report.kind == Report::Kind::progress)
      return hooks_.unfinished.note_progress(nodes_.at(report.id).task, report.outcome.result.bytes);
    if (spare_.is_lent(worker)) {
      const double seconds = report.seconds;
      const auto served = nodes_.find(spare_.take_back(std::move(report)));
      if (served != nodes_.end()) served->second.timing.seconds += seconds;
    } else {
      const Node& node = nodes_.at(report.id);
      load.seconds -= node.expected_seconds;
      load.tasks.pop_front();
      forecast_.task_ran(node.task, report.seconds);
      end_task(std::move(report));
    }
    mark_hungry(worker);
  }

  void lose_worker(Report report) {
    Load& load = loads_[report.worker];
    load.is_lost = true;
    ++lost_workers_;
    std::erase(idle_, report.worker);
    for (const Digest& id : std::exchange(load.tasks, {})) ready_.add_continuation(nodes_.at(id).task);
    if (spare_.is_lent(report.worker)) spare_.take_back(std::move(report));
  }

  void end_task(Report report) {
    Node& node = nodes_.at(report.id);
    const Task& task = node.task;
    const Task::Stage stage = task.stage;
    spare_.forget(task.id);
    if (!std::exchange(node.has_started, true)) {
      const std::uint32_t index = task.stage == Task::Stage::member ? task.member : task.cell;
      node.timing = {
          task.root,           task.stage,   index, 0, report.worker, transport_.now() - report.seconds,
          node.timing.seconds, report.kernel};
    }
    node.timing.seconds += report.seconds;
    if (report.outcome.continuation.empty()) {
      complete(report.id, std::move(report.outcome.result));
    } else {
      expand(node, std::move(report.outcome));
    }
    hooks_.unfinished.note_ended(report.id, stage);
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
  SpareWorkers spare_;
  std::vector<Task> suspects_;
  std::unordered_map<Digest, Node> nodes_;
  std::vector<Load> loads_;
  std::vector<std::uint32_t> idle_;
  std::deque<std::uint32_t> running_low_;
  std::size_t lost_workers_ = 0;
};

}  // namespace

Ending schedule(std::vector<Task> roots, std::span<const double> fold_costs, Transport& transport,
                const SchedulerHooks& hooks) {
  std::ranges::stable_sort(roots, std::greater(), [&](const Task& root) { return fold_costs[root.trial]; });
  Forecast forecast(fold_costs, roots);
  return Scheduler(std::move(roots), std::move(forecast), transport, hooks).run();
}

}  // namespace seqsweep
