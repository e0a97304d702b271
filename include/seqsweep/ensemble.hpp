#pragma once

#include "seqsweep/method.hpp"
#include "seqsweep/model.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {

/// Fits a whole pipeline several times, on different rows. Each member is a task of its own.
/// `outer_folds` is the evaluation's number of folds, or 0 where it has none.
class Ensemble : public Component {
 public:
  static constexpr std::string_view kKind = "ensemble";

  [[nodiscard]] virtual std::size_t members(std::size_t outer_folds) const = 0;
  /// The part of the rows that a member is fitted on, for estimates.
  [[nodiscard]] virtual double member_share(std::size_t outer_folds) const = 0;
  [[nodiscard]] virtual std::vector<Indices> member_rows(const TrainingView& view, std::size_t outer_folds,
                                                         Seed seed) const = 0;
  [[nodiscard]] virtual Prediction combine(std::span<const Prediction> members) const = 0;
};

}  // namespace seqsweep
