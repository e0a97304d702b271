#pragma once

#include "methods/network/layers.hpp"
#include "seqsweep/method.hpp"
#include "seqsweep/model.hpp"

namespace seqsweep {

/// In the order of Activation.
std::vector<std::string> activation_names();

/// `own`, followed by the parameters of training, which every network method takes.
std::vector<Parameter> network_parameters(std::vector<Parameter> own);

/// Trains the layers, followed by a dense layer and softmax, by the settings of network_parameters().
/// Throws when training diverges.
ModelPointer train_network(std::vector<LayerSpec> layers, std::size_t channels, const Parameters& settings,
                           const TrainingView& view, Seed seed);

/// Core-seconds for that, roughly. Throws InputError when the layers do not fit the input, or the memory.
double training_cost(std::vector<LayerSpec> layers, std::size_t channels, const Parameters& settings,
                     const Shape& shape);

}  // namespace seqsweep
