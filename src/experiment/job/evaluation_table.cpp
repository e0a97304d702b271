#include "experiment/job/evaluation_table.hpp"

#include <algorithm>

#include "seqsweep/parameters.hpp"

namespace seqsweep {

Evaluation read_evaluation_table(const Value& table) {
  const std::vector<Parameter> keys{
      Parameter::text("name", {}, "").optional(),
      Parameter::choice("scheme", {"kfold", "holdout", "jackknife", "test_set", "given"}, ""),
      Parameter::integer("folds", 10, "").between(2, 10'000).only_when("scheme", {"kfold"}),
      Parameter::real("test_fraction", 0.2, "").inside(0, 1).only_when("scheme", {"holdout"}),
      Parameter::integer("repeats", 1, "").between(1, 100'000),
      Parameter::choice("group", {"similar", "identical", "column", "none"}, "").list(),
      Parameter::integer("inner_folds", 5, "").between(2, 10'000),
      Parameter::integer("permutations", 0, "").between(0, 10'000),
      Parameter::text("metric", "mcc", ""),
      Parameter::text("data", "*", "").list(),
      Parameter::text("pipelines", "*", "").list(),
      Parameter::choice("incompatible", {"error", "skip"}, ""),
  };
  const Parameters parameters(resolve_table(table, keys, "[evaluation]"));
  if (table.find("scheme") == nullptr && table.find("test_fraction") != nullptr) {
    throw table.at("test_fraction").error("'test_fraction' needs scheme = \"holdout\".");
  }
  std::vector<std::string> group_rules = parameters.texts("group");
  std::erase(group_rules, "none");
  std::ranges::sort(group_rules);
  return {
      .name = parameters.text(parameters.has("name") ? "name" : "scheme"),
      .origin = table.origin,
      .scheme = parameters.text("scheme"),
      .folds = parameters.has("folds") ? parameters.count("folds") : 0,
      .test_fraction = parameters.real_or("test_fraction", 0),
      .repeats = parameters.count("repeats"),
      .group_rules = group_rules,
      .inner_folds = parameters.count("inner_folds"),
      .permutations = parameters.count("permutations"),
      .metric = parameters.text("metric"),
      .data = parameters.at("data"),
      .pipelines = parameters.at("pipelines"),
      .skip_incompatible = parameters.is("incompatible", "skip"),
      .resolved = parameters.table(),
  };
}

}  // namespace seqsweep
