#include "analysis/export.hpp"

#include "analysis/controls.hpp"
#include "cli/command.hpp"
#include "store/store.hpp"

namespace seqsweep {
namespace {

struct Arguments {
  std::string store;
  std::string what;
  bool controls = false;
  std::string format;
};

int export_csv(const Arguments& arguments) {
  Results results = load_results(arguments.store);
  if (arguments.controls) results = control_results(results.manifest);
  export_table(results, arguments.what, print);
  const Results::FoldCounts folds = results.count_folds();
  if (folds.pending + folds.failed > 0)
    fmt::print(stderr, "Incomplete: {} folds are pending and {} failed.\n", folds.pending, folds.failed);
  return kComplete;
}

}  // namespace

Command export_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"export",
          "Print one of a store's tables as CSV",
          "export results/quickstart.h5 predictions > predictions.csv",
          {{"STORE", &arguments->store, "The store"},
           {"WHAT", &arguments->what, "Which table", export_kinds()},
           {"--controls", &arguments->controls, "Of the controls instead of the pipelines"},
           {"--format", &arguments->format, "Exports are always CSV", {"csv"}}},
          [arguments] { return export_csv(*arguments); }};
}

}  // namespace seqsweep
