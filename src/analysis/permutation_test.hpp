#pragma once

#include "analysis/scored_trials.hpp"
#include "analysis/test_result.hpp"

namespace seqsweep {

/// Tests the mean of a trial's first repeat against those of its refits on shuffled labels (Ojala and Garriga
/// 2010). A shuffle that failed, or whose metric is undefined, counts against the trial.
TestResult permutation_test(const ScoredTrial& trial, const std::string& metric, Alternative alternative);

}  // namespace seqsweep
