#include "experiment/metrics.hpp"

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

#include "seqsweep/error.hpp"

namespace seqsweep {
namespace {

enum Metric : std::uint8_t {
  accuracy,
  balanced_accuracy,
  sensitivity,
  specificity,
  precision,
  f1,
  mcc,
  auroc,
  auprc
};

constexpr std::array kNames{
    "accuracy", "balanced_accuracy", "sensitivity", "specificity", "precision", "f1", "mcc", "auroc",
    "auprc"};
static_assert(kNames.size() == kFeatureCountMetric);

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

using Figures = std::array<double, kNames.size()>;

double ratio(double part, double whole) {
  return whole > 0 ? part / whole : kUndefined;
}

/// A predictor that always says one class has no correlation with the truth. If the truth is constant,
/// there is nothing to correlate.
double correlation(double covariance, double true_spread, double predicted_spread) {
  if (true_spread <= 0) return kUndefined;
  return predicted_spread > 0 ? covariance / std::sqrt(true_spread * predicted_spread) : 0;
}

Figures class_figures(const ClassTally& tally, double rows) {
  const double hits = tally.hits;
  const double actual = tally.actual;
  const double predicted = tally.predicted;
  const double rejections = rows - actual - predicted + hits;
  const double recall = ratio(hits, actual);
  const double rejection_rate = ratio(rejections, rows - actual);
  return {
      ratio(hits + rejections, rows),
      (recall + rejection_rate) / 2,
      recall,
      rejection_rate,
      ratio(hits, predicted),
      ratio(2 * hits, actual + predicted),
      correlation(hits * rows - actual * predicted, actual * (rows - actual), predicted * (rows - predicted)),
      ratio(tally.areas.ordered_pairs, tally.areas.hits * tally.areas.misses),
      ratio(tally.areas.precisions, tally.areas.hits)};
}

/// Calls `visit(score, hits, predicted)` after each run of equal scores, from the highest down.
void sweep_scores(IndexSpan labels, std::uint32_t label, auto score_of, auto visit) {
  struct Ranked {
    double score;
    bool is_hit;
  };
  std::vector<Ranked> ranked(labels.size());
  for (std::size_t row = 0; row < labels.size(); ++row) ranked[row] = {score_of(row), labels[row] == label};
  boost::sort::pdqsort_branchless(ranked.begin(), ranked.end(),
                                  [](const auto& a, const auto& b) { return a.score > b.score; });
  double hits = 0;
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    hits += ranked[i].is_hit ? 1 : 0;
    if (i + 1 == ranked.size() || ranked[i + 1].score != ranked[i].score)
      visit(ranked[i].score, hits, static_cast<double>(i + 1));
  }
}

Figures overall_figures(std::span<const ClassTally> counts, std::span<const Figures> by_class, double rows) {
  Figures overall{};
  double hits = 0;
  double agreement_by_chance = 0;
  double true_spread = rows * rows;
  double predicted_spread = rows * rows;
  for (std::size_t label = 0; label < counts.size(); ++label) {
    std::ranges::transform(overall, by_class[label], overall.begin(), std::plus());
    hits += counts[label].hits;
    agreement_by_chance += counts[label].actual * counts[label].predicted;
    true_spread -= counts[label].actual * counts[label].actual;
    predicted_spread -= counts[label].predicted * counts[label].predicted;
  }
  for (double& figure : overall) figure /= static_cast<double>(counts.size());
  overall[accuracy] = ratio(hits, rows);
  overall[balanced_accuracy] = overall[sensitivity];
  overall[mcc] = correlation(hits * rows - agreement_by_chance, true_spread, predicted_spread);
  return overall;
}

}  // namespace

std::vector<std::string> metric_names(const std::vector<std::string>& class_names) {
  std::vector<std::string> names(kNames.begin(), kNames.end());
  names.emplace_back("n_features");
  for (const std::string& class_name : class_names) {
    for (const char* name : kNames) names.push_back(fmt::format("{}:{}", name, class_name));
  }
  return names;
}

std::size_t metric_index(const std::string& name, const std::vector<std::string>& class_names) {
  const std::vector<std::string> names = metric_names(class_names);
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  throw InputError("there is no metric '{}'. {}", name,
                   suggest(name, name.find(':') == std::string::npos ? metric_names({}) : names));
}

MetricParts parts_of_metric(std::size_t metric) {
  if (metric <= kFeatureCountMetric)
    return {metric < kFeatureCountMetric ? kNames.at(metric) : "n_features", {}};
  metric -= kFeatureCountMetric + 1;
  return {kNames.at(metric % kNames.size()), metric / kNames.size()};
}

std::vector<CurvePoint> ranking_curve(IndexSpan labels, const Scores& scores, std::uint32_t label) {
  std::vector<CurvePoint> points;
  points.reserve(labels.size());
  sweep_scores(
      labels, label, [&](std::size_t row) { return scores[row][label]; },
      [&](double /*score*/, double hits, double predicted) { points.push_back({hits, predicted - hits}); });
  return points;
}

std::vector<double> compute_metrics(IndexSpan labels, const Prediction& prediction, std::uint32_t positive,
                                    double feature_count) {
  std::vector<ClassTally> tallies(prediction.scores.classes);
  for (std::size_t row = 0; row < labels.size(); ++row)
    count_outcome(tallies, labels[row], prediction.classes[row], 1);
  for (std::uint32_t label = 0; label < tallies.size(); ++label) {
    for (const CurvePoint& point : ranking_curve(labels, prediction.scores, label))
      tallies[label].areas.add(point);
  }
  return metrics_of(tallies, positive, feature_count);
}

std::vector<double> metrics_of(std::span<const ClassTally> counts, std::uint32_t positive,
                               double feature_count) {
  double rows = 0;
  for (const ClassTally& tally : counts) rows += tally.actual;
  std::vector<Figures> by_class;
  for (const ClassTally& tally : counts) by_class.push_back(class_figures(tally, rows));
  const Figures overall = counts.size() == 2 ? by_class[positive] : overall_figures(counts, by_class, rows);
  std::vector<double> metrics(overall.begin(), overall.end());
  metrics.push_back(feature_count);
  for (const Figures& figures : by_class) metrics.insert(metrics.end(), figures.begin(), figures.end());
  return metrics;
}

double best_threshold(IndexSpan labels, const Scores& scores, std::uint32_t positive, std::size_t metric) {
  const MetricParts parts = parts_of_metric(metric);
  const bool is_of_negative = parts.label.value_or(positive) != positive;
  metric = std::ranges::find(kNames, parts.name) - kNames.begin();
  if (metric >= auroc) metric = mcc;
  const auto rows = static_cast<double>(labels.size());
  const auto actual = static_cast<double>(std::ranges::count(labels, positive));
  double best = -std::numeric_limits<double>::infinity();
  double threshold = scores[0][positive];
  double last_score = 0;
  double last_value = kUndefined;
  sweep_scores(
      labels, positive, [&](std::size_t row) { return scores[row][positive]; },
      [&](double score, double hits, double predicted) {
        if (last_value > best) std::tie(best, threshold) = std::pair(last_value, (last_score + score) / 2);
        const ClassTally counts =
            is_of_negative ? ClassTally{rows - actual - predicted + hits, rows - actual, rows - predicted}
                           : ClassTally{hits, actual, predicted};
        last_value = class_figures(counts, rows)[metric];
        last_score = score;
      });
  return threshold;
}

}  // namespace seqsweep
