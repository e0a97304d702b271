#pragma once

#include <algorithm>
#include <set>

#include "seqsweep/splitter.hpp"

namespace seqsweep {

/// Up to this many rows are judged by cross-validation, and more on one held-out part.
inline constexpr std::size_t kMostRowsToFold = 10'000;

constexpr std::size_t inner_fold_count(bool is_fast) {
  return is_fast ? 3 : 5;
}

/// The splits on which a preset judges all its members alike.
inline std::vector<Split> validation_splits(const TrainingView& view, bool is_fast, Seed seed) {
  seed = seed.child("validation");
  if (view.size() > kMostRowsToFold)
    return {holdout_split(view, std::min(0.12, kMostRowsToFold / static_cast<double>(view.size())), seed)};
  const std::size_t groups = std::set(view.groups.begin(), view.groups.end()).size();
  return fold_splits(view, std::clamp<std::size_t>(groups, 2, inner_fold_count(is_fast)), seed);
}

/// The held-out rows of each split in turn.
inline TrainingView judged_rows(const TrainingView& view, const std::vector<Split>& splits) {
  Indices rows;
  for (const Split& split : splits) rows.insert(rows.end(), split.held_out.begin(), split.held_out.end());
  return view.take_rows(rows);
}

}  // namespace seqsweep
