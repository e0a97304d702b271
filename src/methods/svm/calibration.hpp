#pragma once

#include "seqsweep/classifier.hpp"

namespace seqsweep {

/// A model whose scores are probabilities, by Platt's method: a sigmoid for each class, fitted to
/// out-of-fold scores, and normalized when there are more than two.
ModelPointer fit_calibrated(const Classifier& scorer, const TrainingView& view, FitOptions options);

}  // namespace seqsweep
