#pragma once

#include "store/results.hpp"

namespace seqsweep {

/// A line for each trial in which a fold or a grid cell failed, with the first cause.
std::vector<std::string> describe_failures(const Results& results);

}  // namespace seqsweep
