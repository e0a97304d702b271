#pragma once

#include "seqsweep/random.hpp"
#include "seqsweep/records.hpp"

namespace seqsweep {

/// Two disjoint sets of rows, each ascending.
struct Split {
  Indices kept;
  Indices held_out;
};

/// Deals rows into parts of the given relative sizes. A group stays whole, and each class is spread as
/// evenly as the groups allow. Every random split, outer or inner, comes from here.
/// Throws InputError when there are fewer groups than parts.
std::vector<Indices> deal_rows(IndexSpan labels, IndexSpan groups, std::span<const double> shares, Seed seed);

/// Holds out each of `count` equal parts in turn.
std::vector<Split> fold_splits(const TrainingView& view, std::size_t count, Seed seed);

Split holdout_split(const TrainingView& view, double held_out_share, Seed seed);

}  // namespace seqsweep
