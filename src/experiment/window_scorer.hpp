#pragma once

#include "experiment/predictor.hpp"

namespace seqsweep {

/// Predicts windows of one length along a stretch of bases.
class WindowScorer {
 public:
  WindowScorer(const Predictor& predictor, std::size_t window);

  /// Whether a window costs the same however long it is: the model is linear in counts of words.
  [[nodiscard]] bool slides() const { return form_.has_value(); }

  /// The windows must have no ambiguous base.
  [[nodiscard]] Prediction predict(Bases stretch, IndexSpan starts) const;

 private:
  [[nodiscard]] Scores slide(const LinearForm& form, Bases stretch, IndexSpan starts) const;
  [[nodiscard]] Prediction predict_each(Bases stretch, IndexSpan starts) const;

  const Predictor& predictor_;
  std::size_t window_;
  std::optional<LinearForm> form_;
};

/// Of the windows that start at 0, `step`, 2 `step` and so on, those without an ambiguous base.
Indices clean_windows(Bases stretch, std::size_t window, std::size_t step);

}  // namespace seqsweep
