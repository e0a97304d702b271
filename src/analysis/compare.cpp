#include "analysis/compare.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/friedman.hpp"
#include "analysis/pair_tester.hpp"
#include "analysis/permutation_test.hpp"
#include "analysis/standings.hpp"
#include "base/text.hpp"

namespace seqsweep {
namespace {

std::string verdict_of(const TestResult& result) {
  if (std::isnan(result.p)) return "";
  if (!result.is_significant()) return "not significant";
  return result.direction > 0 ? "a > b" : "a < b";
}

class Comparer {
 public:
  Comparer(const ScoredTrials& scored, const Comparison& comparison)
      : comparison_(comparison),
        families_(scored.families()),
        table_{{"data", "evaluation", "a", "b", "metric", "test", "n", "difference", "p", "p_adjusted",
                "ci_low", "ci_high", "effect", "effect_size", "p_wilcoxon", "verdict"},
               {},
               scored.caveats()} {
    if (scored.has_optimistic()) table_.header.emplace_back("optimistic");
  }

  Table run() && {
    if (!comparison_.reference.empty()) require_name(comparison_.reference);
    require_name(comparison_.against);
    if (comparison_.test == "friedman") {
      test_across_data();
    } else {
      for (const Family& family : families_)
        comparison_.test == "permutation" ? test_against_chance(family) : test_pairs(family);
    }
    if (table_.rows.empty()) throw InputError("there is nothing to compare: {}", need_);
    return std::move(table_);
  }

 private:
  struct Place {
    std::string data;
    std::string evaluation;
    std::string metric;
  };

  void require_name(const std::string& pattern) const {
    std::vector<std::string> names;
    for (const Family& family : families_) {
      for (const Contender& contender : contenders_in(family, comparison_.by)) {
        if (contender.is_named(pattern)) return;
        add_once(names, contender.name);
      }
    }
    throw InputError("no {} is named '{}'. {}", comparison_.by.empty() ? "pipeline" : "value", pattern,
                     suggest(pattern, names));
  }

  [[nodiscard]] bool is_first(const Contender& contender) const {
    return contender.is_named(comparison_.reference.empty() ? comparison_.against : comparison_.reference);
  }

  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> pairs_of(
      const std::vector<Contender>& all) const {
    const auto is_tested = [&](std::size_t a, std::size_t b) {
      return is_first(all[a]) && all[b].is_named(comparison_.against);
    };
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t a = 0; a < all.size(); ++a) {
      for (std::size_t b = 0; b < all.size(); ++b) {
        if (is_tested(a, b) && (a < b || !is_tested(b, a))) pairs.emplace_back(a, b);
      }
    }
    return pairs;
  }

  /// Unless one is asked for, it is the evaluation's, or else the nearest that a test of records can judge.
  std::string metric_for(const ScoredTrial& trial) {
    if (!comparison_.metric.empty()) return comparison_.metric;
    const std::string& own = trial.protocol->metric;
    if (comparison_.test == "mcnemar") return "accuracy";
    if (comparison_.test == "delong") return own.starts_with("auroc") ? own : "auroc";
    if (!comparison_.test.empty() || !trial.protocol->is_single_pass() || own == "accuracy" ||
        own.starts_with("au"))
      return own;
    add_once(
        table_.notes,
        fmt::format("A single pass is tested on accuracy. --metric {} tests that by the bootstrap.", own));
    return "accuracy";
  }

  void add_row(const Place& place, const Contender& a, const Contender& b, const TestResult& result) {
    const auto if_given = [](double value) { return std::isnan(value) ? TableCell() : value; };
    std::vector<TableCell>& row = table_.rows.emplace_back(std::vector<TableCell>{
        place.data, place.evaluation, a.name, b.name, place.metric, result.test, count_cell(result.n),
        result.obstacle.empty() ? TableCell(result.difference) : result.obstacle, result.p, result.p_adjusted,
        if_given(result.low), if_given(result.high), result.effect, if_given(result.effect_size),
        if_given(result.p_wilcoxon), verdict_of(result)});
    if (table_.header.back() != "optimistic") return;
    row.emplace_back(b.is_optimistic() ? (a.is_optimistic() ? "both" : "b")
                                       : (a.is_optimistic() ? "a" : "no"));
  }

  void test_pairs(const Family& family) {
    const ScoredTrial& first = *family.front();
    const Place place{first.data->name, first.protocol->evaluation, metric_for(first)};
    const std::optional<std::size_t> metric = first.find_metric(place.metric);
    if (!metric) return;
    const std::vector<Contender> contenders = contenders_in(family, comparison_.by);
    PairTester tester(*metric, comparison_.alternative);
    std::vector<std::pair<std::size_t, std::size_t>> tested;
    std::vector<TestResult> results;
    for (const auto& [a, b] : pairs_of(contenders)) {
      const Pairing pairing = pair_up(contenders[a], contenders[b]);
      if (pairing.empty()) continue;
      const std::string test =
          comparison_.test.empty() ? default_test(first, *metric, pairing.size()) : comparison_.test;
      if (const std::string objection = objection_to(test, first, *metric, pairing.size());
          !objection.empty()) {
        need_ = objection;
        add_once(table_.notes,
                 fmt::format("{} ({}) is not tested: {}", place.data, place.evaluation, objection));
        continue;
      }
      if (test == "wilcoxon")
        add_once(table_.notes, "Folds are not independent, so Wilcoxon's p-values are too small.");
      if (test != "wilcoxon" && test != "corrected_t" && first.protocol->test_rows.size() > 1)
        add_once(table_.notes, "Tests of records use the first repeat alone.");
      tested.emplace_back(a, b);
      results.push_back(tester.run(test, pairing));
    }
    adjust_together(results);
    for (std::size_t i = 0; i < results.size(); ++i)
      add_row(place, contenders[tested[i].first], contenders[tested[i].second], results[i]);
  }

  void test_against_chance(const Family& family) {
    need_ = "a permutation test takes `permutations = N` in the job's evaluation.";
    const ScoredTrial& first = *family.front();
    const Place place{first.data->name, first.protocol->evaluation, metric_for(first)};
    std::vector<Contender> tested;
    std::vector<TestResult> results;
    for (const Contender& contender : contenders_in(family)) {
      const ScoredTrial& trial = *contender.variants.begin()->second;
      if (trial.shuffled.empty() || !is_first(contender) || !trial.find_metric(place.metric)) continue;
      tested.push_back(contender);
      results.push_back(permutation_test(trial, place.metric, comparison_.alternative));
    }
    adjust_together(results);
    for (std::size_t i = 0; i < results.size(); ++i)
      add_row(place, tested[i], {"shuffled labels", "", {}}, results[i]);
  }

  void test_across_data() {
    need_ = "friedman takes two pipelines that have figures on two data sets, under one evaluation.";
    const auto takes_part = [&](const Contender& contender) {
      return is_first(contender) || contender.is_named(comparison_.against);
    };
    for (const Standings& standings :
         standings_of(families_, comparison_.by, comparison_.metric, takes_part)) {
      for (const std::string& name : standings.left_out)
        add_once(table_.notes, fmt::format("{} lacks a figure on some data set, and is not ranked.", name));
      add_ranking(standings);
    }
  }

  void add_ranking(const Standings& standings) {
    const Friedman friedman(standings.scores);
    const Place place{"*", standings.evaluation, standings.metric};
    Contender all{"*", "", {}};
    for (const Contender& contender : standings.contenders) {
      if (contender.is_optimistic()) all.variants = contender.variants;
    }
    TestResult result{.test = "friedman",
                      .n = standings.scores.size(),
                      .p = friedman.p(),
                      .p_adjusted = friedman.p(),
                      .effect = "kendall_w",
                      .effect_size = friedman.concordance()};
    add_row(place, all, all, result);
    const bool is_any_different = friedman.p() < kSignificance;
    cell_in_last_row("difference") = {};
    if (is_any_different) cell_in_last_row("verdict") = "some differ";
    result.test = "nemenyi";
    result.effect = "ranks_ahead";
    for (const auto& [a, b] : pairs_of(standings.contenders)) {
      result.difference = 0;
      for (const std::vector<double>& row : standings.scores)
        result.difference += (row[a] - row[b]) / static_cast<double>(result.n);
      result.effect_size = friedman.mean_ranks()[b] - friedman.mean_ranks()[a];
      result.p = result.p_adjusted = friedman.nemenyi_p(result.effect_size);
      result.direction = is_any_different ? sign_of(result.effect_size) : 0;
      add_row(place, standings.contenders[a], standings.contenders[b], result);
    }
  }

  TableCell& cell_in_last_row(std::string_view column) {
    return table_.rows.back()[std::ranges::find(table_.header, column) - table_.header.begin()];
  }

  const Comparison& comparison_;
  std::vector<Family> families_;
  Table table_;
  std::string need_ = "it takes two pipelines under one evaluation of one data set.";
};

void require_swept_key(const ScoredTrials& scored, const std::string& key) {
  std::vector<std::string> keys;
  for (const ScoredTrial& trial : scored.trials()) {
    for (const Setting& factor : trial.pipeline->factors) {
      if (factor.key == key) return;
      add_once(keys, factor.key);
    }
  }
  throw InputError("--by {}: no pipeline sweeps that key with `each`. {}", key,
                   keys.empty() ? "" : suggest(key, keys));
}

}  // namespace

Table compare_pipelines(const ScoredTrials& scored, const Comparison& comparison) {
  if (!comparison.metric.empty()) scored.require_metric(comparison.metric);
  if (!comparison.by.empty()) require_swept_key(scored, comparison.by);
  if (comparison.test == "friedman" && comparison.alternative != Alternative::two_sided)
    throw InputError("friedman is two-sided. Leave out --alternative.");
  if (comparison.test == "permutation" && !comparison.by.empty())
    throw InputError("a permutation test is of one pipeline at a time. Leave out --by.");
  return Comparer(scored, comparison).run();
}

}  // namespace seqsweep
