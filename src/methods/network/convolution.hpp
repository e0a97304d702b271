#pragma once

#include "methods/network/layers.hpp"

namespace seqsweep {

/// A 1D convolution with the max pooling that follows it. A filter's weights go by position and then by
/// channel.
std::unique_ptr<Layer> make_convolution(const LayerSpec& spec, Extent input);

}  // namespace seqsweep
