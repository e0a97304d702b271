#pragma once

#include "methods/network/layers.hpp"

namespace seqsweep {

/// Zeros at both ends, so that a convolution keeps the length. An odd one goes at the far end.
std::unique_ptr<Layer> make_padding(const LayerSpec& spec, Extent input);

/// Positions past the last whole window are dropped.
std::unique_ptr<Layer> make_max_pool(const LayerSpec& spec, Extent input);

/// Over the whole length.
std::unique_ptr<Layer> make_mean_pool(Extent input);

}  // namespace seqsweep
