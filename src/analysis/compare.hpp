#pragma once

#include "analysis/scored_trials.hpp"
#include "analysis/statistics.hpp"
#include "analysis/table.hpp"

namespace seqsweep {

struct Comparison {
  std::string metric;     ///< Empty for each evaluation's own.
  std::string test;       ///< Empty for the one that suits each evaluation.
  std::string reference;  ///< Empty to test every pair.
  std::string against = "*";
  std::string by;  ///< A key of `each`, whose values are compared instead of pipelines.
  Alternative alternative = Alternative::two_sided;
};

/// Tests within each evaluation of each data set, which is also the family that p-values are adjusted over.
/// Friedman's test goes across data sets. Throws InputError rather than pair results from different splits.
Table compare_pipelines(const ScoredTrials& scored, const Comparison& comparison);

}  // namespace seqsweep
