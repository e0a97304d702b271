#include "run/scheduler.hpp"

#include <map>
#include <set>

#include "support.hpp"

namespace seqsweep {
namespace {

/// Workers under a virtual clock. A task takes exactly its cost, and a message takes `latency`.
class SimulatedTransport : public Transport {
 public:
  SimulatedTransport(std::size_t workers, double latency, TaskFunction run)
      : free_at_(workers), latency_(latency), run_(std::move(run)) {}

  [[nodiscard]] std::size_t workers() const override { return free_at_.size(); }
  [[nodiscard]] double now() const override { return now_; }

  void send(std::size_t worker, std::vector<Task> batch) override {
    ++messages;
    for (const Task& task : batch) {
      busy += task.cost;
      free_at_[worker] = std::max(free_at_[worker], now_ + latency_) + task.cost;
      arrivals_.emplace(free_at_[worker] + latency_,
                        Report{task.id, run_(task), static_cast<std::uint32_t>(worker), task.cost, ""});
    }
  }

  std::optional<Report> receive(double timeout) override {
    if (arrivals_.empty() || arrivals_.begin()->first > now_ + timeout) {
      now_ += timeout;
      return std::nullopt;
    }
    now_ = std::max(now_, arrivals_.begin()->first);
    return std::move(arrivals_.extract(arrivals_.begin()).mapped());
  }

  [[nodiscard]] double efficiency() const { return busy / (now_ * static_cast<double>(workers())); }

  std::size_t messages = 0;
  double busy = 0;

 private:
  std::vector<double> free_at_;
  double latency_;
  TaskFunction run_;
  double now_ = 0;
  std::multimap<double, Report> arrivals_;
};

/// Folds that each yield `members` tasks, and then join their results into one string.
class Scheduling : public testing::Test {
 protected:
  bool run(SimulatedTransport& transport, std::size_t folds, std::size_t stop_after = SIZE_MAX) {
    std::vector<Task> roots;
    for (std::uint32_t fold = 0; fold < folds; ++fold) {
      if (records_.contains(digest_of(fold))) continue;
      Task& root = roots.emplace_back();
      root.id = root.root = digest_of(fold);
      root.fold = fold;
      root.affinity = fold + 1;
      root.cost = 1e-4;
    }
    const SchedulerHooks hooks{
        .find =
            [&](const Digest& id) {
              return records_.contains(id) ? std::optional(records_.at(id).result) : std::nullopt;
            },
        .record =
            [&](const TaskRecord& record) {
              EXPECT_TRUE(records_.emplace(record.id, record).second) << "a task ran twice";
            },
        .keep_going = [&](const Forecast& /*forecast*/) { return records_.size() < stop_after; },
    };
    return schedule(std::move(roots), std::array{member_cost_ * members_}, transport, hooks);
  }

  SimulatedTransport workers(std::size_t count, double latency) {
    return {count, latency, [this](const Task& task) { return perform(task); }};
  }

  [[nodiscard]] Outcome perform(const Task& task) const {
    Outcome outcome;
    if (task.stage == Task::Stage::member)
      outcome.result = {task.member == failing_member_, std::to_string(task.member)};
    for (const TaskResult& input : task.inputs) outcome.result.bytes += input.failed ? "!" : input.bytes;
    if (task.stage != Task::Stage::fold || members_ == 0) return outcome;
    outcome.continuation.emplace_back(task).stage = Task::Stage::vote;
    for (std::uint32_t member = 0; member < members_; ++member) {
      Task& child = outcome.children.emplace_back(task);
      child.id = digest_of(folds_share_members_ ? Digest() : task.id, member);
      child.stage = Task::Stage::member;
      child.member = member;
      child.cost = member_cost_ * (0.5 + Random(Seed{child.id.low}).uniform());
    }
    return outcome;
  }

  std::uint32_t members_ = 4;
  double member_cost_ = 1;
  std::uint32_t failing_member_ = UINT32_MAX;
  bool folds_share_members_ = false;
  std::map<Digest, TaskRecord> records_;
};

TEST_F(Scheduling, AContinuationGetsItsChildrenInOrderWithTheirFailures) {
  failing_member_ = 2;
  auto transport = workers(3, 1e-3);
  ASSERT_TRUE(run(transport, 5));
  EXPECT_EQ(records_.size(), 25);
  for (std::uint32_t fold = 0; fold < 5; ++fold) EXPECT_EQ(records_.at(digest_of(fold)).result.bytes, "01!3");
}

TEST_F(Scheduling, AChildOfSeveralFoldsRunsOnce) {
  folds_share_members_ = true;
  auto transport = workers(3, 1e-3);
  ASSERT_TRUE(run(transport, 5));
  EXPECT_EQ(records_.size(), 9);
}

TEST_F(Scheduling, AStoppedRunResumesWithoutRedoingAnything) {
  auto first = workers(3, 1e-3);
  ASSERT_FALSE(run(first, 10, 17));
  auto second = workers(2, 1e-3);
  ASSERT_TRUE(run(second, 10));
  EXPECT_EQ(records_.size(), 50);
}

TEST_F(Scheduling, KeepsManyWorkersBusyOnLongTasks) {
  members_ = 9;
  auto transport = workers(64, 1e-3);
  ASSERT_TRUE(run(transport, 200));
  EXPECT_GT(transport.efficiency(), 0.95);
}

TEST_F(Scheduling, SendsShortTasksInBatches) {
  members_ = 0;
  auto transport = workers(4, 1e-3);
  ASSERT_TRUE(run(transport, 20'000));
  EXPECT_LT(transport.messages, 1000);
  EXPECT_GT(transport.efficiency(), 0.9);
}

TEST_F(Scheduling, AWorkerStaysWithTheFoldThatItHasCached) {
  members_ = 25;
  auto transport = workers(4, 1e-3);
  ASSERT_TRUE(run(transport, 20));
  std::set<std::pair<Digest, std::uint32_t>> visits;
  for (const auto& [id, record] : records_) {
    if (record.timing.stage == Task::Stage::member) visits.emplace(record.timing.root, record.timing.worker);
  }
  EXPECT_LT(visits.size(), 30);
}

}  // namespace
}  // namespace seqsweep
