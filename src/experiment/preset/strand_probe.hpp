#pragma once

#include "seqsweep/random.hpp"
#include "seqsweep/records.hpp"

namespace seqsweep {

/// Whether a model of word frequencies scores held-out records no better than their reverse complements.
bool strands_tell_alike(const TrainingView& view, std::size_t word_length, Seed seed);

}  // namespace seqsweep
