#include "analysis/compare.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/text.hpp"

namespace seqsweep {
namespace {

using Family = std::vector<const ScoredTrial*>;

std::vector<Family> families_of(const ScoredTrials& scored) {
  std::vector<Family> families;
  std::map<std::pair<std::string, std::string>, std::size_t> index_of;
  for (const ScoredTrial& trial : scored.trials()) {
    if (!trial.skipped.empty()) continue;
    const auto [entry, is_new] =
        index_of.try_emplace({trial.data->name, trial.protocol->evaluation}, families.size());
    if (is_new) families.emplace_back();
    families[entry->second].push_back(&trial);
  }
  return families;
}

void require_same_splits(const ScoredTrial& a, const ScoredTrial& b) {
  if (a.protocol == b.protocol) return;
  const auto [in_a, in_b] = std::ranges::mismatch(a.protocol->test_rows, b.protocol->test_rows);
  const bool share_repeats = in_a == a.protocol->test_rows.end() || in_b == b.protocol->test_rows.end();
  if (a.data->checksum == b.data->checksum && a.protocol->groups == b.protocol->groups && share_repeats)
    return;
  throw InputError(
      "'{}' and '{}' cannot be paired: their stores differ in the data or the splits of '{}'. Run both with "
      "the "
      "same data, seed and evaluation.",
      a.name, b.name, a.data->name);
}

/// Over the folds that both have. NaN where either failed.
std::vector<double> paired_differences(const ScoredTrial& a, const ScoredTrial& b, std::size_t metric) {
  require_same_splits(a, b);
  const auto place = [](const ScoredUnit& unit) { return std::pair(unit.repeat, unit.fold); };
  std::vector<double> differences;
  for (const ScoredUnit& unit : a.scores.units) {
    const auto other = std::ranges::lower_bound(b.scores.units, place(unit), {}, place);
    if (other == b.scores.units.end() || place(*other) != place(unit)) continue;
    differences.push_back(unit.failed || other->failed ? std::nan("")
                                                       : unit.metrics.at(metric) - other->metrics.at(metric));
  }
  return differences;
}

bool is_named(const ScoredTrial& trial, const std::string& pattern) {
  return matches_glob(pattern, trial.name) || matches_glob(pattern, trial.pipeline->name);
}

void require_name(const ScoredTrials& scored, const std::string& pattern) {
  std::vector<std::string> names;
  for (const ScoredTrial& trial : scored.trials()) {
    if (is_named(trial, pattern)) return;
    if (std::ranges::count(names, trial.name) == 0) names.push_back(trial.name);
  }
  throw InputError("no pipeline is named '{}'. {}", pattern, suggest(pattern, names));
}

std::vector<std::pair<const ScoredTrial*, const ScoredTrial*>> pairs_in(const Family& family,
                                                                        const Comparison& comparison) {
  const auto is_tested = [&](std::size_t a, std::size_t b) {
    const std::string& first = comparison.reference.empty() ? comparison.against : comparison.reference;
    return is_named(*family[a], first) && is_named(*family[b], comparison.against);
  };
  std::vector<std::pair<const ScoredTrial*, const ScoredTrial*>> pairs;
  for (std::size_t a = 0; a < family.size(); ++a) {
    for (std::size_t b = 0; b < family.size(); ++b) {
      if (is_tested(a, b) && (a < b || !is_tested(b, a))) pairs.emplace_back(family[a], family[b]);
    }
  }
  return pairs;
}

void test_family(const Family& family, const Comparison& comparison, Table& table) {
  const std::string& metric =
      comparison.metric.empty() ? family.front()->protocol->metric : comparison.metric;
  const std::optional<std::size_t> index = family.front()->find_metric(metric);
  if (!index) return;
  const std::size_t first_row = table.rows.size();
  std::vector<double> p_values;
  std::vector<std::string> optimistic;
  for (const auto& [a, b] : pairs_in(family, comparison)) {
    const std::vector<double> differences = paired_differences(*a, *b, *index);
    const double mean = std::accumulate(differences.begin(), differences.end(), 0.0) /
                        static_cast<double>(differences.size());
    const std::string obstacle = a->obstacle().empty() ? b->obstacle() : a->obstacle();
    p_values.push_back(obstacle.empty() ? wilcoxon_p(differences, comparison.alternative) : std::nan(""));
    const bool is_a_optimistic = a->pipeline->fit_on == "all";
    optimistic.emplace_back(b->pipeline->fit_on == "all" ? (is_a_optimistic ? "both" : "b")
                                                         : (is_a_optimistic ? "a" : "no"));
    table.rows.push_back({a->data->name, a->protocol->evaluation, a->name, b->name, metric, "wilcoxon",
                          count_cell(differences.size()), obstacle.empty() ? TableCell(mean) : obstacle,
                          p_values.back()});
  }
  const std::vector<double> adjusted = holm_adjusted(p_values);
  for (std::size_t i = 0; i < adjusted.size(); ++i) {
    table.rows[first_row + i].emplace_back(adjusted[i]);
    if (table.header.back() == "optimistic") table.rows[first_row + i].emplace_back(optimistic[i]);
  }
}

}  // namespace

Table compare_pipelines(const ScoredTrials& scored, const Comparison& comparison) {
  if (!comparison.metric.empty()) scored.require_metric(comparison.metric);
  if (!comparison.reference.empty()) require_name(scored, comparison.reference);
  require_name(scored, comparison.against);
  Table table{{"data", "evaluation", "a", "b", "metric", "test", "n", "difference", "p", "p_adjusted"},
              {},
              scored.caveats()};
  if (scored.has_optimistic()) table.header.emplace_back("optimistic");
  for (const Family& family : families_of(scored)) test_family(family, comparison, table);
  if (table.rows.empty())
    throw InputError(
        "there is nothing to compare: it takes two pipelines under one evaluation of one data set.");
  return table;
}

}  // namespace seqsweep
