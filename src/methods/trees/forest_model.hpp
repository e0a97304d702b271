#pragma once

#include "methods/trees/tree.hpp"
#include "seqsweep/model.hpp"

namespace seqsweep {

/// Averages the class shares in the leaves of its trees.
ModelPointer forest_model(std::vector<std::shared_ptr<const Tree>> trees);

}  // namespace seqsweep
