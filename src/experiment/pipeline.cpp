#include "experiment/pipeline.hpp"

#include "experiment/metrics.hpp"
#include "experiment/pipeline_models.hpp"
#include "methods/balance.hpp"
#include "methods/feature_block.hpp"
#include "methods/out_of_fold.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

struct StepsFittedOnAll {
  TransformPointer transform;
  std::size_t output_bytes;  // Stands in for the transform's own size.

  [[nodiscard]] std::size_t bytes() const { return output_bytes; }
};

}  // namespace

Pipeline::Pipeline(const Value& definition, Tuning tuning)
    : definition_(definition), tuning_(tuning), both_strands_(definition_.is("strand", "both")) {
  if (definition_.has("preset")) {
    preset_.emplace(definition);
  } else {
    classifier_ = make<Classifier>(definition.at("classifier"));
  }
  if (!definition.at("features").items.empty())
    steps_.add("features", make_features(definition.at("features")));
  steps_.add_scale_and_select(definition_);
  if (!definition_.is("ensemble", "none")) ensemble_ = make<Ensemble>(definition.at("ensemble"));
}

void Pipeline::fit_steps_on(const TrainingView& everything, Seed seed) {
  Digest key = digest_of("steps fitted on all", everything.fingerprint(), seed.value);
  for (const char* part : {"features", "scale", "select", "strand"})
    key = key.with(definition_.at(part).to_toml());
  const auto fit_all = [&] {
    const FittedStep fitted = steps_.fit(both_strands_ ? with_other_strand(everything) : everything, seed);
    return StepsFittedOnAll{fitted.transform, fitted.output.features().bytes()};
  };
  fitted_steps_ = cached(key, fit_all)->transform;
}

ModelPointer Pipeline::fit(const TrainingView& view, const FitOptions& options) const {
  if (preset_) return preset_->fit(view, tuning_, options.seed);
  if (definition_.is("threshold", "none")) return fit_scorer(view, options);
  const bool is_tuned = definition_.is("threshold", "tuned");
  FitOptions scorer_options = options;
  scorer_options.probabilities |= !is_tuned;
  ModelPointer scorer = fit_scorer(view, scorer_options);
  return threshold_model(
      std::move(scorer), tuning_.positive,
      is_tuned ? tune_threshold(view, options.child("threshold")) : definition_.real("threshold"));
}

ModelPointer Pipeline::fit_scorer(const TrainingView& view, const FitOptions& options) const {
  TrainingView training = view;
  if (definition_.is("balance", "weights")) training = with_balanced_weights(training);
  if (definition_.is("balance", "undersample"))
    training = undersampled(training, options.seed.child("balance"));
  if (both_strands_) training = with_other_strand(training);
  const FittedStep fitted =
      fitted_steps_
          ? FittedStep{fitted_steps_, training.with_features(fitted_steps_->apply(training.records))}
          : steps_.fit(training, options.seed);
  return pipeline_model(fitted.transform, classifier_->fit(fitted.output, options.child("classifier")),
                        fitted.output.features().columns(), both_strands_);
}

double Pipeline::tune_threshold(const TrainingView& view, const FitOptions& options) const {
  const Scores scores =
      out_of_fold_scores(view, tuning_.inner_folds, options, std::bind_front(&Pipeline::fit_scorer, this));
  return best_threshold(view.labels, scores, tuning_.positive, tuning_.metric);
}

double Pipeline::plan(const Dataset& data, Shape shape) const {
  if (!definition_.is("threshold", "none") && data.class_names.size() != 2) {
    throw InputError("'threshold' needs two classes, and there are {}.", data.class_names.size());
  }
  if (both_strands_ && !data.has_sequences())
    throw InputError("strand = \"both\" needs sequences, and this is a table of numbers.");
  if (preset_) return 0;
  if (both_strands_) shape.rows *= 2;
  shape.length = mean_length(data);
  const double before_classifier = steps_.plan(data, shape);
  const double fits = definition_.is("threshold", "tuned") ? static_cast<double>(tuning_.inner_folds) : 1;
  return fits * ((definition_.is("fit_on", "all") ? 0 : before_classifier) + classifier_->cost(shape));
}

std::vector<Value> Pipeline::plain_encoders() const {
  std::vector<Value> encoders;
  steps_.list_plain_encoders(encoders);
  return encoders;
}

}  // namespace seqsweep
