#include "analysis/summary.hpp"

#include "cli/command.hpp"
#include "experiment/metrics.hpp"

namespace seqsweep {
namespace {

struct Arguments {
  std::vector<std::string> stores;
  std::vector<std::string> metrics;
  std::string rows;
  std::string columns;
  std::vector<std::string> conditions;
  bool controls = false;
  std::string format;
};

Table summarize(const ScoredTrials& scored, const Arguments& arguments) {
  if (arguments.rows.empty() != arguments.columns.empty())
    throw InputError("--rows and --columns go together.");
  if (!arguments.rows.empty()) {
    if (arguments.metrics.size() > 1) throw InputError("a pivoted table shows one --metric.");
    scored.require_key(arguments.rows);
    scored.require_key(arguments.columns);
    const std::string& metric =
        arguments.metrics.empty() ? scored.trials().at(0).protocol->metric : arguments.metrics.front();
    return pivot(scored, metric, arguments.rows, arguments.columns);
  }
  if (!arguments.metrics.empty()) return list_metrics(scored, arguments.metrics);
  return is_for_programs(arguments.format) ? list_metrics(scored, metric_names({})) : overview(scored);
}

int show_summary(const Arguments& arguments) {
  const bool is_overview =
      arguments.metrics.empty() && arguments.rows.empty() && !is_for_programs(arguments.format);
  ScoredTrials scored(arguments.controls || is_overview);
  for (const std::string& store : arguments.stores) scored.load(store, Detail::metrics);
  for (const std::string& condition : arguments.conditions) scored.keep_where(condition);
  for (const std::string& metric : arguments.metrics) scored.require_metric(metric);
  print_table(summarize(scored, arguments), arguments.format);
  return kComplete;
}

}  // namespace

Command summary_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "summary",
      "Show metrics, as a list or pivoted into a paper's table",
      "summary results/splice-gwo.h5 --metric accuracy --rows pipeline --columns evaluation",
      {{"STORE", &arguments->stores, "One store or more"},
       {"--metric", &arguments->metrics, "Such as accuracy or f1:CLASS, with its interval; may be repeated"},
       {"--rows", &arguments->rows, "Pivot by data, evaluation, pipeline, fit_on or a key of `each`"},
       {"--columns", &arguments->columns, "The pivot's other key"},
       {"--where", &arguments->conditions, "Keep rows where KEY=VALUE; may be repeated"},
       {"--controls", &arguments->controls, "Add the controls, which only the overview shows unasked"},
       format_option(arguments->format)},
      [arguments] { return show_summary(*arguments); }};
}

}  // namespace seqsweep
