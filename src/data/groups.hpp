#pragma once

#include "seqsweep/dataset.hpp"

namespace seqsweep {

/// Each record's group, named by its first record. The rules are "identical" (the same sequence on either
/// strand, or the same row of numbers), "column" (the same text in the `group` column) and "none".
/// Records linked by any of them share a group.
Indices find_groups(const Dataset& data, std::span<const std::string> rules);

}  // namespace seqsweep
