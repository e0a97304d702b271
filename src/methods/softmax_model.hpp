#pragma once

#include "methods/solvers/linear_function.hpp"

namespace seqsweep {

/// Probabilities from one linear function for each class.
ModelPointer softmax_model(std::vector<LinearFunction> logits);

}  // namespace seqsweep
