#pragma once

#include "analysis/scored_trials.hpp"
#include "analysis/statistics.hpp"

namespace seqsweep {

/// The ratio of the two sets' sizes, for the correction of the variance.
double test_to_training(const ScoredTrial& trial);

/// The mean and spread of a metric, with an interval unless the trial is a single pass.
/// All NaN for a trial with an obstacle, or without that metric.
MeanEstimate estimate_over_folds(const ScoredTrial& trial, const std::string& metric);

/// The same, but a single pass gets its intervals from the bootstrap.
std::vector<MeanEstimate> estimate_metrics(const ScoredTrial& trial, const std::vector<std::string>& metrics);

}  // namespace seqsweep
