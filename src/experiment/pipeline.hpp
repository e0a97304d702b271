#pragma once

#include "experiment/preset/preset.hpp"
#include "methods/chain.hpp"
#include "seqsweep/classifier.hpp"
#include "seqsweep/ensemble.hpp"

namespace seqsweep {

/// What a tuned threshold needs to know of the data and the evaluation.
struct Tuning {
  std::uint32_t positive = 1;
  std::size_t inner_folds = 5;
  std::size_t metric = 0;
};

/// A resolved definition, built: from records to classes.
class Pipeline {
 public:
  Pipeline(const Value& definition, Tuning tuning);

  /// Null when there is none. Its members are fits of this same pipeline.
  [[nodiscard]] const Ensemble* ensemble() const { return ensemble_.get(); }

  /// Null unless the pipeline is one.
  [[nodiscard]] const Preset* preset() const { return preset_ ? &*preset_ : nullptr; }

  /// The optimistic order: fits everything before the classifier on `everything`, once and for all.
  void fit_steps_on(const TrainingView& everything, Seed seed);

  [[nodiscard]] ModelPointer fit(const TrainingView& view, const FitOptions& options) const;

  /// Core-seconds for one fit, roughly, without a preset's members. Throws InputError when the pipeline
  /// cannot run on the data.
  [[nodiscard]] double plan(const Dataset& data, Shape shape) const;

  [[nodiscard]] std::vector<Value> plain_encoders() const;

 private:
  [[nodiscard]] ModelPointer fit_scorer(const TrainingView& view, const FitOptions& options) const;
  [[nodiscard]] double tune_threshold(const TrainingView& view, const FitOptions& options) const;

  Parameters definition_;
  Tuning tuning_;
  bool both_strands_;
  Chain steps_;
  TransformPointer fitted_steps_;
  ClassifierPointer classifier_;
  std::optional<Preset> preset_;
  std::shared_ptr<const Ensemble> ensemble_;
};

}  // namespace seqsweep
