#pragma once

#include "seqsweep/step.hpp"

namespace seqsweep {

/// The keys that every encoder takes beside its own.
std::vector<Parameter> block_parameters();

/// An encoder, followed by what its block keys ask for. Null for a block whose share is zero.
StepPointer make_block(const Value& resolved);

/// A pipeline's `features`, side by side.
StepPointer make_features(const Value& blocks);

}  // namespace seqsweep
