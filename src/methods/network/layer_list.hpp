#pragma once

#include "methods/network/layers.hpp"
#include "seqsweep/value.hpp"

namespace seqsweep {

/// Reads layers as a job writes them: tables with a `type`, or the type alone. Throws InputError.
std::vector<LayerSpec> read_layers(const Value& list);

}  // namespace seqsweep
