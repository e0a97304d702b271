#pragma once

#include "seqsweep/step.hpp"

namespace seqsweep {

/// Steps, each fitted on the output of the one before.
class Chain : public Step {
 public:
  /// `place` names the step's random stream, so that adding another step does not change it.
  void add(std::string place, StepPointer step) { links_.push_back({std::move(place), std::move(step)}); }

  /// Adds what the keys `scale` and `select` of a resolved table ask for.
  void add_scale_and_select(const Parameters& table);

  [[nodiscard]] FittedStep fit(const TrainingView& view, Seed seed) const override;
  double plan(const Dataset& data, Shape& shape) const override;
  [[nodiscard]] bool needs_fitting() const override;
  void list_plain_encoders(std::vector<Value>& encoders) const override;

 private:
  struct Link {
    std::string place;
    StepPointer step;
  };

  std::vector<Link> links_;
};

}  // namespace seqsweep
