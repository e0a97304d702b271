#pragma once

#include <cmath>

#include "seqsweep/model.hpp"

namespace seqsweep {

/// Turns each row of log-odds into probabilities.
void softmax_rows(Scores& scores);

/// Scales each row to a sum of one. A row of zeros becomes even.
void normalize_rows(Scores& scores);

/// Votes, with ties broken by a confidence that can never outweigh one vote.
inline double votes_then_confidence(double votes, double confidence) {
  return votes + confidence / (3 * (std::abs(confidence) + 1));
}

/// A model that gives every record the same scores.
ModelPointer constant_model(std::vector<double> scores);

/// The share of the view's weight whose class is not the predicted one.
double weighted_error(const TrainingView& view, IndexSpan predicted);

}  // namespace seqsweep
