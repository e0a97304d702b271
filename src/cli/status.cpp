#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/failures.hpp"
#include "store/store.hpp"

namespace seqsweep {
namespace {

struct Arguments {
  std::string store;
  std::string format;
};

int show_status(const Arguments& arguments) {
  const bool is_running = is_being_written(arguments.store);
  const Results results = load_results(arguments.store);
  const Results::FoldCounts folds = results.count_folds();
  std::string state = folds.pending > 0 ? "interrupted" : "finished";
  if (is_running) state = "running";
  const Table table{
      {"state", "done", "failed", "pending", "failed_cells", "tasks", "runs"},
      {{state, count_cell(folds.done), count_cell(folds.failed), count_cell(folds.pending),
        count_cell(folds.failed_cells), count_cell(results.timings.size()), count_cell(results.runs.size())}},
      describe_failures(results)};
  if (arguments.format != "json") {
    print_table(table, arguments.format);
    return kComplete;
  }
  auto object = nlohmann::ordered_json::parse(render_table(table, "json")).front();
  object["failures"] = table.notes;
  print(object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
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
