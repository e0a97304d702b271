#include "analysis/pair_tester.hpp"

#include "analysis/bootstrap.hpp"
#include "analysis/estimates.hpp"
#include "analysis/record_tests.hpp"
#include "experiment/metrics.hpp"

namespace seqsweep {
namespace {

/// The mean of a - b in each fold that every trial has finished.
std::vector<double> fold_differences(const Pairing& pairing, std::size_t metric) {
  const auto place = [](const ScoredUnit& unit) { return std::pair(unit.repeat, unit.fold); };
  std::vector<double> differences;
  for (const ScoredUnit& unit : pairing.front().first->scores.units) {
    bool is_shared = true;
    const auto value_in = [&](const ScoredTrial* trial) {
      const auto found = std::ranges::lower_bound(trial->scores.units, place(unit), {}, place);
      is_shared = is_shared && found != trial->scores.units.end() && place(*found) == place(unit);
      return is_shared && !found->failed ? found->metrics.at(metric) : kNoValue;
    };
    double sum = 0;
    for (const auto& [a, b] : pairing) sum += value_in(a) - value_in(b);
    if (is_shared) differences.push_back(sum / static_cast<double>(pairing.size()));
  }
  return differences;
}

void add_differences(std::vector<double>& sums, std::span<const double> a, std::span<const double> b,
                     double share) {
  sums.resize(a.size());
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += share * (a[i] - b[i]);
}

}  // namespace

std::string objection_to(std::string_view test, const ScoredTrial& trial, std::size_t metric,
                         std::size_t pairs) {
  const MetricParts parts = parts_of_metric(metric);
  if (test == "corrected_t" && trial.protocol->is_single_pass())
    return "corrected_t needs folds or repeated hold-outs. Leave out --test.";
  if (test == "mcnemar" && (parts.name != "accuracy" || parts.label))
    return "mcnemar tests accuracy alone. For other metrics, use --test bootstrap.";
  if (test == "mcnemar" && pairs > 1) return "mcnemar cannot average over other keys. Use --test bootstrap.";
  if (test == "delong" && (parts.name != "auroc" || (!parts.label && trial.data->class_names.size() > 2)))
    return "delong tests the auroc of one class. Use --metric auroc:CLASS, or --test bootstrap.";
  return "";
}

std::string default_test(const ScoredTrial& trial, std::size_t metric, std::size_t pairs) {
  for (const char* test : {"corrected_t", "mcnemar", "delong"}) {
    if (objection_to(test, trial, metric, pairs).empty()) return test;
  }
  return "bootstrap";
}

TestResult PairTester::run(const std::string& test, const Pairing& pairing) {
  TestResult result{test};
  for (const auto& [a, b] : pairing) {
    for (const ScoredTrial* trial : {a, b}) {
      require_same_splits(*pairing.front().first, *trial);
      if (result.obstacle.empty()) result.obstacle = trial->obstacle();
    }
  }
  if (test == "corrected_t" || test == "wilcoxon") {
    test_folds(pairing, result);
  } else if (result.obstacle.empty()) {
    test_records(pairing, result);
  }
  return result;
}

void PairTester::test_folds(const Pairing& pairing, TestResult& result) const {
  const ScoredTrial& first = *pairing.front().first;
  const std::vector<double> differences = fold_differences(pairing, metric_);
  const MeanEstimate estimate = estimate_mean(differences, test_to_training(first));
  result.n = differences.size();
  result.difference = estimate.mean;
  if (!first.protocol->is_single_pass())
    std::tie(result.low, result.high) = std::pair(estimate.low, estimate.high);
  result.p_wilcoxon = wilcoxon_p(differences, alternative_);
  if (result.test == "wilcoxon") {
    result.p = result.p_wilcoxon;
    result.effect = "rank_biserial";
    result.effect_size = rank_biserial(differences);
  } else {
    result.p = standardized_tails(estimate.mean, estimate.standard_error, static_cast<double>(result.n) - 1)
                   .p(alternative_);
    result.effect = "cohen_d";
    result.effect_size = estimate.mean == 0 ? 0 : estimate.mean / estimate.sd;
  }
  result.direction = sign_of(result.effect_size);
}

std::uint32_t PairTester::positive_of(const ScoredTrial& trial) const {
  return parts_of_metric(metric_).label.value_or(trial.data->positive);
}

const PairTester::Evidence& PairTester::evidence_of(const ScoredTrial& trial) {
  const auto [entry, is_new] = evidence_.try_emplace(&trial);
  Evidence& evidence = entry->second;
  if (!is_new) return evidence;
  const PooledRepeat pooled = trial.first_repeat();
  if (pooled.rows.empty()) return evidence;
  evidence.labels = pooled.labels;
  evidence.value = compute_metrics(pooled.labels, pooled.prediction, trial.data->positive,
                                   trial.values(kFeatureCountMetric).front())[metric_];
  evidence.resampled = bootstrap_metrics(trial, std::array{metric_}).front();
  const bool is_of_ranking = parts_of_metric(metric_).is_of_ranking();
  const std::uint32_t positive = positive_of(trial);
  for (std::size_t i = 0; i < pooled.rows.size(); ++i) {
    const double is_right = pooled.prediction.classes[i] == pooled.labels[i] ? 1 : 0;
    evidence.by_record.push_back(is_of_ranking ? pooled.prediction.scores[i][positive] : is_right);
  }
  if (is_of_ranking) evidence.by_record = placements(evidence.by_record, pooled.labels, positive);
  return evidence;
}

void PairTester::test_records(const Pairing& pairing, TestResult& result) {
  const double share = 1 / static_cast<double>(pairing.size());
  double difference = 0;
  std::vector<double> by_record;
  std::vector<double> resampled;
  for (const auto& [first, second] : pairing) {
    const Evidence& a = evidence_of(*first);
    const Evidence& b = evidence_of(*second);
    if (a.labels.empty() || b.labels.empty()) {
      result.obstacle = "pending";
      return;
    }
    difference += share * (a.value - b.value);
    add_differences(by_record, a.by_record, b.by_record, share);
    add_differences(resampled, a.resampled, b.resampled, share);
  }
  const BootstrapSpread spread = spread_of(std::move(resampled));
  result.n = by_record.size();
  result.difference = difference;
  std::tie(result.low, result.high) = std::pair(spread.low, spread.high);
  Tails tails = standardized_tails(difference, spread.standard_error);
  if (result.test == "mcnemar") {
    const auto only_a = static_cast<double>(std::ranges::count(by_record, 1));
    const auto only_b = static_cast<double>(std::ranges::count(by_record, -1));
    tails = mcnemar_tails(only_a, only_b);
    result.effect = "cohen_g";
    result.effect_size = only_a == only_b ? 0 : only_a / (only_a + only_b) - 0.5;
  } else if (result.test == "delong") {
    const ScoredTrial& first = *pairing.front().first;
    tails = delong_tails(by_record, evidence_of(first).labels, positive_of(first));
  }
  result.p = tails.p(alternative_);
  // McNemar and DeLong take records as independent. The interval knows of groups, and so may overrule them.
  const bool is_overruled = alternative_ == Alternative::two_sided && spread.low <= 0 && spread.high >= 0;
  result.direction = is_overruled ? 0 : sign_of(difference);
}

}  // namespace seqsweep
