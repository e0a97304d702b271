#pragma once

#include "seqsweep/model.hpp"

namespace seqsweep {

/// Class probabilities as the softmax of a weighted sum of several members' scores, and an offset a class.
/// One weight serves all of a member's classes, so few rows suffice however many classes there are.
struct Blend {
  /// A normal prior on each weight.
  struct Prior {
    double mean = 0;
    double strength = 0;
  };

  std::vector<double> weights;  ///< None is negative.
  std::vector<double> offsets;
  double loss = 0;  ///< The mean cross-entropy.

  /// `members` score the view's rows, and each row of theirs sums to zero.
  Blend(const std::vector<Scores>& members, const TrainingView& view, Prior prior);

  /// It reads stack_scores() of the members whose weight is above zero.
  [[nodiscard]] ModelPointer as_model() const;
};

}  // namespace seqsweep
