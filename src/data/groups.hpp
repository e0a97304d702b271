#pragma once

#include "seqsweep/dataset.hpp"

namespace seqsweep {

/// Each record's group, named by its first record. The rules are "identical" (the same sequence on either
/// strand, or the same row of numbers), "similar" (that, or 90% identity over half of the shorter record),
/// "column" (the same text in the `group` column) and "none". Records linked by any of them share a group.
Indices find_groups(const Dataset& data, std::span<const std::string> rules);

inline Indices find_groups(const Dataset& data, const std::string& rule) {
  return find_groups(data, std::span(&rule, 1));
}

/// The rows of each group, both in ascending order.
std::vector<Indices> rows_by_group(IndexSpan groups);

/// Of the groups that have more than one record.
struct GroupCounts {
  std::size_t groups = 0;
  std::size_t records = 0;
  std::size_t largest = 0;
};

GroupCounts count_groups(IndexSpan groups);

}  // namespace seqsweep
