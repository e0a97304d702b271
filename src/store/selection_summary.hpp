#pragma once

#include "store/results.hpp"

namespace seqsweep {

/// How steady one selector's choice is over the fits of a trial: its folds, or their ensemble members.
struct SelectionSummary {
  std::string selector;
  std::size_t fits = 0;
  double mean_size = 0;
  double mean_shared = 0;  ///< Features that two fits have in common. NaN for one fit.
  std::vector<std::pair<std::string, double>> frequencies;  ///< The share of the fits, highest first.
};

std::vector<SelectionSummary> summarize_selections(const Results& results, const Manifest::Trial& trial);

}  // namespace seqsweep
