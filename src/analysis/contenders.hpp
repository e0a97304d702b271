#pragma once

#include <map>

#include "analysis/scored_trials.hpp"

namespace seqsweep {

/// One side of a comparison: a pipeline, or all those with one value of a swept key.
struct Contender {
  std::string name;
  std::string short_name;                              ///< Without the store, or without the key.
  std::map<std::string, const ScoredTrial*> variants;  ///< By all else that sets them apart.

  [[nodiscard]] bool is_named(const std::string& pattern) const;
  [[nodiscard]] bool is_optimistic() const;
};

/// Each pipeline, or with a `key` each of its values.
std::vector<Contender> contenders_in(const Family& family, const std::string& key = "");

/// Trials that are alike in all but what is compared. A test averages their differences.
using Pairing = std::vector<std::pair<const ScoredTrial*, const ScoredTrial*>>;

Pairing pair_up(const Contender& a, const Contender& b);

/// Throws InputError unless the two have the same data and splits.
void require_same_splits(const ScoredTrial& a, const ScoredTrial& b);

}  // namespace seqsweep
