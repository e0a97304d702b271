#pragma once

#include "seqsweep/classifier.hpp"
#include "seqsweep/splitter.hpp"

namespace seqsweep {

/// Judges subsets of columns by a classifier's error on one split. The error depends on the subset alone,
/// so subsets may be judged in any order, and never twice.
class SubsetFitness {
 public:
  SubsetFitness(const Classifier& classifier, const TrainingView& view, const Split& split, Seed seed);

  [[nodiscard]] ModelPointer fit(IndexSpan columns) const;

  /// The weighted share of held-out rows that are predicted wrongly. An empty subset gets the worst, 1.
  [[nodiscard]] double error(IndexSpan columns) const;

 private:
  const Classifier& classifier_;
  TrainingView training_;
  TrainingView validation_;
  Seed seed_;
};

}  // namespace seqsweep
