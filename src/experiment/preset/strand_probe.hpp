#pragma once

#include "seqsweep/random.hpp"
#include "seqsweep/records.hpp"

namespace seqsweep {

/// Whether a model of 4-mers scores held-out records no better than their reverse complements.
bool strands_tell_alike(const TrainingView& view, Seed seed);

}  // namespace seqsweep
