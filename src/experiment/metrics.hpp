#pragma once

#include "seqsweep/model.hpp"

namespace seqsweep {

/// The overall metrics, then `n_features`, then each class's own, such as "f1:ei".
std::vector<std::string> metric_names(const std::vector<std::string>& class_names);

/// Throws InputError, with the nearest name, when there is no such metric.
std::size_t metric_index(const std::string& name, const std::vector<std::string>& class_names);

/// In the order of metric_names(). An undefined metric is NaN. With two classes the overall figures are
/// those of the `positive` one; with more, they are means over the classes.
std::vector<double> compute_metrics(IndexSpan labels, const Prediction& prediction, std::uint32_t positive,
                                    double feature_count);

/// The cut on `scores` that gives two classes the best value of a metric: above it is `positive`.
/// A metric that no cut can change is replaced by MCC.
double best_threshold(IndexSpan labels, std::span<const double> scores, std::uint32_t positive,
                      std::size_t metric);

inline constexpr std::size_t kFeatureCountMetric = 9;

}  // namespace seqsweep
