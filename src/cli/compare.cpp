#include "analysis/compare.hpp"

#include "cli/command.hpp"

namespace seqsweep {
namespace {

struct Arguments {
  std::vector<std::string> stores;
  Comparison comparison;
  std::string test;
  std::string alternative;
  std::string format;
};

int show_tests(Arguments arguments) {
  if (arguments.alternative == "greater") arguments.comparison.alternative = Alternative::greater;
  if (arguments.alternative == "less") arguments.comparison.alternative = Alternative::less;
  ScoredTrials scored;
  for (const std::string& store : arguments.stores) scored.load(store);
  print_table(compare_pipelines(scored, arguments.comparison), arguments.format);
  return kComplete;
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"compare",
          "Test whether pipelines differ, over paired folds",
          "compare results/quickstart.h5 --metric accuracy --reference gwo-svm",
          {{"STORE", &arguments->stores, "One store or more"},
           {"--metric", &arguments->comparison.metric, "The default is the evaluation's"},
           {"--test", &arguments->test, "The significance test", {"wilcoxon"}},
           {"--reference", &arguments->comparison.reference, "Test this pipeline, as a, against each other"},
           {"--against", &arguments->comparison.against, "Only pipelines that match; * is the wildcard"},
           {"--alternative",
            &arguments->alternative,
            "What is claimed of a - b",
            {"two-sided", "greater", "less"}},
           format_option(arguments->format)},
          [arguments] { return show_tests(*arguments); }};
}

}  // namespace seqsweep
