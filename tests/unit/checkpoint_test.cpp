#include "seqsweep/checkpoint.hpp"

#include "base/task_scope.hpp"
#include "seqsweep/registry.hpp"
#include "seqsweep/selector.hpp"
#include "store/unfinished_work.hpp"
#include "support.hpp"
#include "temporary_folder.hpp"

namespace seqsweep {
namespace {

struct EagerHost : TaskHost {
  std::vector<Bytes> saves;

  [[nodiscard]] double seconds_between_saves(std::size_t /*bytes*/) const override { return 0; }
  void save(const Bytes& progress) override { saves.push_back(progress); }
};

/// From every save, `fit` must give the same result, and go through just the states that came after it.
void expect_resumable(const std::function<Bytes()>& fit, std::size_t least_saves) {
  const auto run_from = [&](std::string_view progress) {
    clear_cache();
    EagerHost host;
    const TaskScope scope(host, progress);
    const Bytes result = fit();
    return std::pair(result, host.saves);
  };
  const auto [result, saves] = run_from("");
  ASSERT_GE(saves.size(), least_saves);
  clear_cache();
  EXPECT_TRUE(fit() == result) << "saving has changed the result";
  for (auto save = saves.begin(); save != saves.end(); ++save) {
    const auto [resumed, later] = run_from(*save);
    ASSERT_TRUE(resumed == result && later == std::vector(save + 1, saves.end()))
        << "from save " << save - saves.begin();
  }
}

void expect_resumable_selector(std::string_view definition, std::size_t classes, std::size_t least_saves) {
  const Dataset data = random_dataset(90, 30, classes, Storage::reals, 1);
  const auto selector = make<Selector>(resolve_method("selector", toml(definition)));
  expect_resumable([&] { return to_bytes(selector->select(view_of(data, 90), Seed{1}).columns); },
                   least_saves);
}

TEST(Checkpoint, FitsNestAndFollowOneAnother) {
  const std::function<std::uint64_t(int, std::uint64_t)> fit = [&](int depth, std::uint64_t value) {
    Checkpoint checkpoint(digest_of(depth, value));
    int step = 0;
    checkpoint.restore(step, value);
    while (step < 2) {
      value = digest_of(depth == 0 ? value : fit(depth - 1, fit(depth - 1, value)), step++).low;
      checkpoint.save_when_due(step, value);
    }
    return value;
  };
  expect_resumable([&] { return to_bytes(fit(2, 7)); }, 42);
}

TEST(Checkpoint, AWolfPackGoesOnFromAnyWolf) {
  expect_resumable_selector(R"({ method = "gwo", wolves = 4, iterations = 6, fitness = "lda" })", 2, 15);
}

TEST(Checkpoint, AnEliminationGoesOnFromAnyRound) {
  expect_resumable_selector(R"("svm_rfe")", 3, 29);
  expect_resumable_selector(R"({ method = "svm_rfe", step = 3 })", 2, 9);
}

TEST(UnfinishedWork, GivesBackOnlyASoundCheckpointOfTheSameProgram) {
  const TemporaryFolder folder;
  const auto send = [&](const std::string& program, const Bytes& progress) {
    UnfinishedWork work(folder.path() / "store", program);
    std::array<Task, 1> batch;
    work.note_sent(0, batch);
    if (!progress.empty()) work.note_progress(batch[0], progress);
    return batch[0].progress;
  };
  EXPECT_EQ(send("a", "half"), "");
  EXPECT_EQ(send("a", ""), "half");
  EXPECT_EQ(send("b", ""), "");
  for (const auto& file : std::filesystem::directory_iterator(folder.path() / "store.unfinished"))
    std::filesystem::resize_file(file, file.file_size() - 1);
  EXPECT_EQ(send("a", ""), "");
}

TEST(UnfinishedWork, ProgressForgivesEarlierDeaths) {
  const TemporaryFolder folder;
  std::array<Task, 1> batch;
  for (const unsigned expected : {0, 1, 2, 1, 2}) {
    UnfinishedWork work(folder.path() / "store", "");
    EXPECT_EQ(work.deaths(batch[0]), expected);
    work.note_sent(0, batch);
    if (expected == 2) work.note_progress(batch[0], "more");
  }
}

}  // namespace
}  // namespace seqsweep
