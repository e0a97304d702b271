#pragma once

#include "seqsweep/dataset.hpp"
#include "seqsweep/method.hpp"
#include "seqsweep/model.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {

struct FittedStep {
  TransformPointer transform;  ///< Null for a step that acts on training rows only.
  TrainingView output;         ///< What the next step is fitted on.
};

/// Bases in a record. Zero in a table of numbers.
inline double mean_length(const Dataset& data) {
  return static_cast<double>(data.records.sequences.set().bases.size()) / static_cast<double>(data.size());
}

/// Anything that comes before the classifier.
class Step : public Component {
 public:
  [[nodiscard]] virtual FittedStep fit(const TrainingView& view, Seed seed) const = 0;

  /// Core-seconds to fit and apply, roughly. Turns `shape` into that of the output.
  /// Throws InputError when the step cannot run on `data`, which is how jobs are checked before any work.
  virtual double plan(const Dataset& data, Shape& shape) const = 0;

  /// False when a record's output depends on that record alone.
  [[nodiscard]] virtual bool needs_fitting() const { return true; }

  /// Adds the encoders in this step that need no fitting. Their matrices go into the store.
  virtual void list_plain_encoders(std::vector<Value>& /*encoders*/) const {}
};

using StepPointer = std::shared_ptr<const Step>;

}  // namespace seqsweep
