#pragma once

#include "analysis/scored_trials.hpp"
#include "analysis/table.hpp"

namespace seqsweep {

/// Empty unless the job lists one.
TableCell published_figure(const ScoredTrial& trial, const std::string& metric);

/// A row for each trial and metric, with spread and interval.
Table list_metrics(const ScoredTrials& scored, const std::vector<std::string>& metrics);

/// A row for each trial, with the main metrics side by side and any published figures beside them.
Table overview(const ScoredTrials& scored);

/// Means of one metric. Nothing is averaged over
/// trials: any other key that tells two apart becomes a further column on the left.
Table pivot(const ScoredTrials& scored, const std::string& metric, const std::string& row_key,
            const std::string& column_key);

}  // namespace seqsweep
