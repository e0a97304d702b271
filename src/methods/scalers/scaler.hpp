#pragma once

#include "seqsweep/step.hpp"

namespace seqsweep {

/// Maps each column to (value - centre) / spread.
class Scaler : public Step {
 public:
  struct Scale {
    std::vector<double> centres;
    std::vector<double> spreads;  ///< Zero for a constant column, which is only shifted.
  };

  [[nodiscard]] virtual Scale measure(const FeatureMatrix& features) const = 0;

  [[nodiscard]] FittedStep fit(const TrainingView& view, Seed seed) const final;
  double plan(const Dataset& data, Shape& shape) const final;
};

}  // namespace seqsweep
