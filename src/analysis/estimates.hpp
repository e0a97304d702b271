#pragma once

#include "analysis/scored_trials.hpp"
#include "analysis/statistics.hpp"

namespace seqsweep {

/// Of a value for each of a trial's folds, with the variance corrected for the rows that they share.
MeanEstimate corrected_estimate(const ScoredTrial& trial, std::span<const double> values);

/// The mean and spread of a metric, with an interval unless the trial is a single pass.
/// All NaN for a trial with an obstacle, or without that metric.
MeanEstimate estimate_over_folds(const ScoredTrial& trial, const std::string& metric);

/// The same, but a single pass gets its intervals from the bootstrap.
std::vector<MeanEstimate> estimate_metrics(const ScoredTrial& trial, const std::vector<std::string>& metrics);

}  // namespace seqsweep
