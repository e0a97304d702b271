#pragma once

#include "seqsweep/model.hpp"

namespace seqsweep {

/// Class scores from one column of margins a pair. Two classes get the margin and its negative, and more
/// get votes with the summed margins breaking ties, as in scikit-learn.
Scores vote_by_margins(const Scores& margins, std::size_t class_count);

/// A fitted one-against-one SVM.
struct PairwiseModel : Model {
  std::size_t class_count = 0;

  /// One column a pair.
  [[nodiscard]] virtual Scores margins(const Records& records) const = 0;

  [[nodiscard]] Scores score(const Records& records) const final {
    return vote_by_margins(margins(records), class_count);
  }
};

/// Scores a class by a soft minimum of its margins against the others. Unlike votes, that is smooth.
ModelPointer with_coupled_margins(ModelPointer pairwise_model);

}  // namespace seqsweep
