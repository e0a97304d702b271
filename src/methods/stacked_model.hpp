#pragma once

#include "seqsweep/model.hpp"

namespace seqsweep {

/// The members' scores side by side. Of two classes, the second's score says it all.
FeatureMatrix stack_scores(const std::vector<Scores>& members);

/// `combiner` reads the features of stack_scores().
ModelPointer stacked_model(std::vector<ModelPointer> members, ModelPointer combiner);

}  // namespace seqsweep
