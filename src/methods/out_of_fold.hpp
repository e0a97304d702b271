#pragma once

#include "seqsweep/classifier.hpp"

namespace seqsweep {

using FitFunction = std::function<ModelPointer(const TrainingView&, const FitOptions&)>;

/// Scores every row with a model that was fitted without it, and without its group.
Scores out_of_fold_scores(const TrainingView& view, std::size_t folds, const FitOptions& options,
                          const FitFunction& fit);

}  // namespace seqsweep
