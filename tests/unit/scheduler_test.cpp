#include "run/scheduler.hpp"

#include <map>
#include <set>

#include "run/simulated_transport.hpp"
#include "support.hpp"
#include "temporary_folder.hpp"

namespace seqsweep {
namespace {

/// The whole process ends, and writes nothing more.
struct Death : std::exception {};

/// Folds that each yield `members` tasks, and then join their results into one string.
class Scheduling : public testing::Test {
 protected:
  bool run(Transport& transport, std::size_t folds, std::size_t stop_after = SIZE_MAX) {
    std::vector<Task> roots;
    for (std::uint32_t fold = 0; fold < folds; ++fold) {
      if (records_.contains(digest_of(fold))) continue;
      Task& root = roots.emplace_back();
      root.id = root.root = digest_of(fold);
      root.fold = fold;
      root.affinity = fold + 1;
      root.cost = 1e-4;
    }
    UnfinishedWork unfinished(folder_.path() / "store", "");
    const SchedulerHooks hooks{
        .find =
            [&](const Digest& id) {
              return records_.contains(id) ? std::optional(records_.at(id).result) : std::nullopt;
            },
        .record =
            [&](const TaskRecord& record) {
              EXPECT_TRUE(records_.emplace(record.id, record).second) << "a task ran twice";
            },
        .keep_going =
            [&](const Forecast& /*forecast*/) {
              at_each_turn_();
              return records_.size() < stop_after && !is_stopped_;
            },
        .unfinished = unfinished,
    };
    const Ending ending = schedule(std::move(roots), std::array{member_cost_ * members_}, transport, hooks);
    unfinished.close({});
    return ending.is_complete;
  }

  SimulatedTransport workers(std::size_t count, double latency) {
    return {count, {latency, 0}, [this](const Task& task) { return perform(task); }, &Task::cost};
  }

  /// Starts the job again after each death, until it is complete. Returns the number of deaths.
  int run_through_deaths(std::size_t folds,
                         const std::function<bool(const Task&, std::size_t under_way)>& kills) {
    for (int deaths = 0;; ++deaths) {
      std::multiset<double> ends;
      SimulatedTransport transport(
          3, {},
          [&](const Task& task) {
            ends.insert(transport.now() + task.cost);
            if (kills(task, std::distance(ends.upper_bound(transport.now()), ends.end()))) throw Death();
            return perform(task);
          },
          &Task::cost);
      try {
        run(transport, folds);
        return deaths;
      } catch (const Death&) {
        if (deaths > 20) throw;
      }
    }
  }

  [[nodiscard]] std::string result_of(std::uint32_t fold) const {
    return records_.at(digest_of(fold)).result.bytes;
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
  bool is_stopped_ = false;
  std::function<void()> at_each_turn_ = [] {};
  std::map<Digest, TaskRecord> records_;
  TemporaryFolder folder_;
};

TEST_F(Scheduling, AContinuationGetsItsChildrenInOrderWithTheirFailures) {
  failing_member_ = 2;
  auto transport = workers(3, 1e-3);
  ASSERT_TRUE(run(transport, 5));
  EXPECT_EQ(records_.size(), 25);
  for (std::uint32_t fold = 0; fold < 5; ++fold) EXPECT_EQ(result_of(fold), "01!3");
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
  EXPECT_LT(transport.batches(), 1000);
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

TEST_F(Scheduling, FoldsThatAreLongerThanTheRunAreSharedFromTheStart) {
  members_ = 9;
  auto transport = workers(256, 1e-3);
  ASSERT_TRUE(run(transport, 300));
  EXPECT_GT(transport.efficiency(), 0.93);
}

TEST_F(Scheduling, OthersTakeTheWorkOfLostWorkers) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    records_.clear();
    member_cost_ = seed % 2 == 0 ? 1 : 1e-3;
    auto transport = workers(4, 1e-3);
    Random random(Seed{seed});
    std::uint32_t last = 3;
    at_each_turn_ = [&] {
      if (last > 1 && random.below(15) == 0) transport.kill(last--);
    };
    ASSERT_TRUE(run(transport, 20));
    ASSERT_LT(last, 3);
    for (std::uint32_t fold = 0; fold < 20; ++fold) ASSERT_EQ(result_of(fold), "0123");
  }
}

TEST_F(Scheduling, ATaskThatKillsItsProcessFailsAtTheFourthDeathAndNoOtherDoes) {
  const auto is_deadly = [](const Task& task, std::size_t /*under_way*/) {
    return task.fold == 2 && task.member == 1;
  };
  EXPECT_EQ(run_through_deaths(5, is_deadly), 4);
  for (std::uint32_t fold = 0; fold < 5; ++fold) EXPECT_EQ(result_of(fold), fold == 2 ? "0!23" : "0123");
}

TEST_F(Scheduling, ATaskThatDiesInCompanyRunsAlone) {
  bool ran_alone = false;
  int starts = 0;
  const auto needs_all_the_memory = [&](const Task& task, std::size_t under_way) {
    if (task.fold != 0 || task.member != 1) return false;
    ran_alone = under_way == 1;
    return ++starts <= 3;
  };
  EXPECT_EQ(run_through_deaths(5, needs_all_the_memory), 3);
  EXPECT_TRUE(ran_alone);
  for (std::uint32_t fold = 0; fold < 5; ++fold) EXPECT_EQ(result_of(fold), "0123");
}

TEST_F(Scheduling, StopsAreNoDeaths) {
  for (int stop = 0; stop < 10; ++stop) {
    auto transport = workers(3, 1e-3);
    at_each_turn_ = [&] {
      if (transport.now() > 0.2) is_stopped_ = true;
    };
    is_stopped_ = false;
    ASSERT_FALSE(run(transport, 2));
  }
  EXPECT_TRUE(records_.empty());
}

}  // namespace
}  // namespace seqsweep
