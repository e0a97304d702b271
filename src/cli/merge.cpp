#include "cli/command.hpp"
#include "store/store.hpp"

namespace seqsweep {
namespace {

struct Arguments {
  std::vector<std::string> stores;
  std::string output;
};

int merge(const Arguments& arguments) {
  if (arguments.output.empty()) throw InputError("name the store to merge into, with -o.");
  StoreWriter output(arguments.output);
  output.merge(arguments.stores);
  const Results::FoldCounts folds = output.results().count_folds();
  fmt::print(stderr, "{} folds done, {} failed, {} pending, in {}\n", folds.done, folds.failed, folds.pending,
             arguments.output);
  if (folds.pending == 0) return folds.failed + folds.failed_cells > 0 ? kFailure : kComplete;
  fmt::print(stderr, "A shard is missing or unfinished. Merge it later, or run the job on this store.\n");
  return kStoppedEarly;
}

}  // namespace

Command merge_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"merge",
          "Join the stores of a job's shards",
          "merge results/sweep.shard-*.h5 -o results/sweep.h5",
          {{"STORE", &arguments->stores, "The shards' stores, which stay as they are"},
           {"-o,--output", &arguments->output, "The store to make, or to add to"}},
          [arguments] { return merge(*arguments); }};
}

}  // namespace seqsweep
