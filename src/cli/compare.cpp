#include "analysis/compare.hpp"

#include "analysis/controls.hpp"
#include "cli/command.hpp"

namespace seqsweep {
namespace {

struct Arguments {
  std::vector<std::string> stores;
  Comparison comparison;
  bool controls = false;
  std::string alternative;
  std::string format;
};

int show_tests(Arguments arguments) {
  const bool is_one_sided = arguments.alternative.empty() && arguments.comparison.test == "permutation";
  if (arguments.alternative == "greater" || is_one_sided)
    arguments.comparison.alternative = Alternative::greater;
  if (arguments.alternative == "less") arguments.comparison.alternative = Alternative::less;
  ScoredTrials scored(arguments.controls || arguments.comparison.reference.starts_with(kControlPrefix) ||
                      arguments.comparison.against.starts_with(kControlPrefix));
  for (const std::string& store : arguments.stores) scored.load(store);
  print_table(compare_pipelines(scored, arguments.comparison), arguments.format);
  return kComplete;
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "compare",
      "Test whether pipelines differ, over paired folds, records or data sets",
      "compare results/quickstart.h5 --metric accuracy --reference gwo-svm",
      {{"STORE", &arguments->stores, "One store or more"},
       {"--metric", &arguments->comparison.metric, "The default is the evaluation's"},
       {"--test",
        &arguments->comparison.test,
        "The default is corrected_t over folds, and mcnemar or delong for a single pass",
        {"corrected_t", "wilcoxon", "mcnemar", "delong", "bootstrap", "friedman", "permutation"}},
       {"--reference", &arguments->comparison.reference, "Test this pipeline, as a, against each other"},
       {"--against", &arguments->comparison.against, "Only pipelines that match; * is the wildcard"},
       {"--by", &arguments->comparison.by, "Compare the values of this key of `each`, with all else equal"},
       {"--controls", &arguments->controls, "Test the controls too"},
       {"--alternative",
        &arguments->alternative,
        "What is claimed of a - b",
        {"two-sided", "greater", "less"}},
       format_option(arguments->format)},
      [arguments] { return show_tests(*arguments); }};
}

}  // namespace seqsweep
