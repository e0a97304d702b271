#pragma once

#include "analysis/scored_trials.hpp"
#include "analysis/statistics.hpp"
#include "analysis/table.hpp"

namespace seqsweep {

struct Comparison {
  std::string metric;     ///< Empty for each evaluation's own.
  std::string reference;  ///< Empty to test every pair.
  std::string against = "*";
  Alternative alternative = Alternative::two_sided;
};

/// Wilcoxon tests over paired folds, within each evaluation of each data set, which is also the family
/// that p-values are adjusted over. Throws InputError rather than pair results from different splits.
Table compare_pipelines(const ScoredTrials& scored, const Comparison& comparison);

}  // namespace seqsweep
