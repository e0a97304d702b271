#pragma once

#include "seqsweep/dataset.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {

/// The labels under the null hypothesis. Groups of one size swap their labels whole: relatives tend to share
/// a label, and parting them would make chance look steadier than it is. No label enters or leaves the test
/// set.
Indices shuffled_labels(const Dataset& data, const Indices& groups, Seed seed);

}  // namespace seqsweep
