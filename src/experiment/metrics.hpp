#pragma once

#include <optional>

#include "seqsweep/model.hpp"

namespace seqsweep {

/// The overall metrics, then `n_features`, then each class's own, such as "f1:ei".
std::vector<std::string> metric_names(const std::vector<std::string>& class_names);

/// Throws InputError, with the nearest name, when there is no such metric.
std::size_t metric_index(const std::string& name, const std::vector<std::string>& class_names);

/// "f1:ei" is "f1" and the label of ei.
struct MetricParts {
  std::string_view name;
  std::optional<std::uint32_t> label;

  [[nodiscard]] bool is_of_ranking() const { return name == "auroc" || name == "auprc"; }
};

MetricParts parts_of_metric(std::size_t metric);

/// The records of a class, and the others, that score at or above some cut.
struct CurvePoint {
  double hits = 0;
  double misses = 0;
};

/// A point for each distinct score of the class, from the highest down.
std::vector<CurvePoint> ranking_curve(IndexSpan labels, const Scores& scores, std::uint32_t label);

/// Sums the areas under the ROC and precision-recall curves, given their points in order.
struct CurveAreas : CurvePoint {
  double ordered_pairs = 0;
  double precisions = 0;

  void add(const CurvePoint& point) {
    ordered_pairs += (point.misses - misses) * (point.hits + hits) / 2;
    precisions += (point.hits - hits) * point.hits / std::max(point.hits + point.misses, 1.0);
    hits = point.hits;
    misses = point.misses;
  }
};

/// One class against the rest.
struct ClassTally {
  double hits = 0;
  double actual = 0;
  double predicted = 0;
  CurveAreas areas{};
};

inline void count_outcome(std::span<ClassTally> tallies, std::uint32_t label, std::uint32_t predicted,
                          double times) {
  tallies[label].actual += times;
  tallies[predicted].predicted += times;
  if (label == predicted) tallies[label].hits += times;
}

/// As compute_metrics(), from a tally for each class.
std::vector<double> metrics_of(std::span<const ClassTally> counts, std::uint32_t positive,
                               double feature_count);

/// In the order of metric_names(). An undefined metric is NaN. With two classes the overall figures are
/// those of the `positive` one; with more, they are means over the classes.
std::vector<double> compute_metrics(IndexSpan labels, const Prediction& prediction, std::uint32_t positive,
                                    double feature_count);

/// The cut on the positive class's scores that gives two classes the best value of a metric: above it is
/// `positive`. A metric that no cut can change is replaced by MCC.
double best_threshold(IndexSpan labels, const Scores& scores, std::uint32_t positive, std::size_t metric);

inline constexpr std::size_t kFeatureCountMetric = 9;

}  // namespace seqsweep
