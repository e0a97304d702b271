#pragma once

#include "store/results.hpp"

namespace seqsweep {

/// The metrics of one fold, or of one repeat whose folds are pooled.
struct ScoredUnit {
  static constexpr std::int32_t kPooled = -1;

  std::uint32_t repeat = 0;
  std::int32_t fold = 0;
  bool failed = false;
  std::vector<double> metrics;  ///< In the order of metric_names(). Empty when it failed.
};

struct TrialScores {
  std::vector<ScoredUnit> units;  ///< Those that have finished or failed.
  std::size_t pending = 0;
};

/// The predictions of a repeat's folds, end to end.
struct PooledRepeat {
  Indices rows;
  Indices labels;
  Prediction prediction;
};

/// Empty unless every fold of the repeat has its predictions.
PooledRepeat pool_repeat(const Results& results, const Manifest::Trial& trial, std::uint32_t repeat);

TrialScores trial_scores(const Results& results, const Manifest::Trial& trial);

}  // namespace seqsweep
