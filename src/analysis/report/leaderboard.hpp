#pragma once

#include "analysis/pair_tester.hpp"

namespace seqsweep {

/// A family in order of merit on its evaluation's metric, with the winner tested against each other trial.
struct Leaderboard {
  struct Entry {
    const ScoredTrial* trial;
    MeanEstimate estimate;
    std::optional<TestResult> lead{};  ///< The winner's, over this one.
  };

  explicit Leaderboard(const Family& family);

  /// Null when no pipeline has a figure. One that has seen its test rows wins only if all have.
  [[nodiscard]] const Entry* winner() const { return rivals.empty() ? nullptr : &entries[rivals.front()]; }

  const Manifest::Data& data;
  const Manifest::Protocol& protocol;
  std::size_t metric;
  std::vector<Entry> entries;  ///< Best first, and those without a figure last.

  /// Places in `entries` of those with a figure: that may win, that may not as they leak, and the controls.
  Indices rivals;
  Indices leaky;
  Indices controls;
};

}  // namespace seqsweep
