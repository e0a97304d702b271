#include "cli/failures.hpp"
#include "cli/one_row.hpp"
#include "run/shard.hpp"
#include "store/store.hpp"
#include "store/unfinished_work.hpp"

namespace seqsweep {
namespace {

struct Arguments {
  std::string store;
  std::string format;
};

int show_status(const Arguments& arguments) {
  const bool is_running = is_being_written(arguments.store);
  const Results results = load_results(arguments.store, Detail::metrics);
  const Results::FoldCounts folds = results.count_folds();
  const std::vector<Digest> checkpoints = checkpointed_folds(arguments.store);
  std::unordered_set<Digest> begun = results.started_folds();
  begun.insert(checkpoints.begin(), checkpoints.end());
  const Manifest& manifest = results.manifest;
  const Shard shard = Shard::of_store(arguments.store);
  std::string state = "finished";
  std::size_t partly_done = 0;
  for (const Manifest::Trial& trial : manifest.trials) {
    manifest.for_each_fold(trial, [&](std::size_t repeat, std::size_t fold) {
      if (results.fold(trial, repeat, fold) != nullptr || !shard.has(manifest, trial, repeat, fold)) return;
      state = "interrupted";
      partly_done += begun.count(manifest.fold_id(trial, repeat, fold));
    });
  }
  if (is_running) state = "running";
  print_one_row(
      {{"state", "done", "failed", "pending", "failed_cells", "tasks", "runs", "partly_done", "checkpoints"},
       {{state, count_cell(folds.done), count_cell(folds.failed), count_cell(folds.pending),
         count_cell(folds.failed_cells), count_cell(results.timings.size()), count_cell(results.runs.size()),
         count_cell(partly_done), count_cell(checkpoints.size())}},
       describe_failures(results)},
      arguments.format, "failures");
  return kComplete;
}

}  // namespace

Command status_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"status",
          "Count the folds that are done, failed and pending, also during a run",
          "status results/quickstart.h5 --format json",
          {{"STORE", &arguments->store, "The store"}, format_option(arguments->format)},
          [arguments] { return show_status(*arguments); }};
}

}  // namespace seqsweep
