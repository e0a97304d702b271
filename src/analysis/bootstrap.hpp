#pragma once

#include "analysis/scored_trials.hpp"

namespace seqsweep {

/// For each of `metrics`, its value in each resample of the first repeat's groups. Trials with the same
/// splits get the same resamples, so their values pair up. Empty while that repeat is unfinished.
std::vector<std::vector<double>> bootstrap_metrics(const ScoredTrial& trial,
                                                   std::span<const std::size_t> metrics);

struct BootstrapSpread {
  double low;
  double high;
  double standard_error;
};

/// The 95% percentile interval. It is undefined when over a twentieth of the values are.
BootstrapSpread spread_of(std::vector<double> resampled);

}  // namespace seqsweep
