#include "experiment/pipeline.hpp"

#include "experiment/metrics.hpp"
#include "methods/balance.hpp"
#include "methods/feature_block.hpp"
#include "methods/out_of_fold.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/registry.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

Indices twice(std::size_t count) {
  Indices rows(2 * count);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<std::uint32_t>(i % count);
  return rows;
}

Records with_other_strand(const Records& records) {
  return {records.sequences.with_other_strand(), records.features.take_rows(twice(records.size()))};
}

/// A record and its reverse complement share a group, so no inner split parts them.
TrainingView with_other_strand(const TrainingView& view) {
  TrainingView both = view.take_rows(twice(view.size()));
  both.records = with_other_strand(view.records);
  return both;
}

struct PipelineModel : Model {
  TransformPointer steps;
  ModelPointer classifier;
  std::size_t feature_count = 0;
  bool both_strands = false;

  [[nodiscard]] Scores score(const Records& records) const override {
    const Records input = both_strands ? with_other_strand(records) : records;
    Scores scores = classifier->score(input.with_features(steps->apply(input)));
    if (!both_strands) return scores;
    const std::size_t half = scores.values.size() / 2;
    for (std::size_t i = 0; i < half; ++i)
      scores.values[i] = (scores.values[i] + scores.values[half + i]) / 2;
    scores.values.resize(half);
    return scores;
  }

  void describe(const ColumnNames& input, Findings& findings) const override {
    classifier->describe(steps->describe(input, findings), findings);
    findings.feature_count = static_cast<double>(feature_count);
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, steps, classifier, feature_count, both_strands);
  }
};

struct ThresholdModel : Model {
  ModelPointer scorer;
  std::uint32_t positive = 1;
  double threshold = 0;

  [[nodiscard]] Scores score(const Records& records) const override { return scorer->score(records); }

  [[nodiscard]] Prediction predict(const Records& records) const override {
    Prediction prediction{score(records), Indices(records.size())};
    for (std::size_t row = 0; row < records.size(); ++row) {
      prediction.classes[row] = prediction.scores[row][positive] >= threshold ? positive : 1 - positive;
    }
    return prediction;
  }

  void describe(const ColumnNames& input, Findings& findings) const override {
    scorer->describe(input, findings);
    findings.curves.push_back({"threshold", {threshold}});
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, scorer, positive, threshold);
  }
};

struct StepsFittedOnAll {
  TransformPointer transform;
  std::size_t output_bytes;  // Stands in for the transform's own size.

  [[nodiscard]] std::size_t bytes() const { return output_bytes; }
};

}  // namespace

Pipeline::Pipeline(const Value& definition, Tuning tuning)
    : definition_(definition),
      tuning_(tuning),
      both_strands_(definition_.is("strand", "both")),
      classifier_(make<Classifier>(definition.at("classifier"))) {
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
  if (definition_.is("threshold", "none")) return fit_scorer(view, options);
  const bool is_tuned = definition_.is("threshold", "tuned");
  FitOptions scorer_options = options;
  scorer_options.probabilities |= !is_tuned;
  auto model = std::make_shared<ThresholdModel>();
  model->scorer = fit_scorer(view, scorer_options);
  model->positive = tuning_.positive;
  model->threshold =
      is_tuned ? tune_threshold(view, options.child("threshold")) : definition_.real("threshold");
  return model;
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
  auto model = std::make_shared<PipelineModel>();
  model->steps = fitted.transform;
  model->classifier = classifier_->fit(fitted.output, options.child("classifier"));
  model->feature_count = fitted.output.features().columns();
  model->both_strands = both_strands_;
  return model;
}

double Pipeline::tune_threshold(const TrainingView& view, const FitOptions& options) const {
  const Scores scores =
      out_of_fold_scores(view, tuning_.inner_folds, options, std::bind_front(&Pipeline::fit_scorer, this));
  std::vector<double> positive_scores(view.size());
  for (std::size_t row = 0; row < view.size(); ++row) positive_scores[row] = scores[row][tuning_.positive];
  return best_threshold(view.labels, positive_scores, tuning_.positive, tuning_.metric);
}

double Pipeline::plan(const Dataset& data, Shape shape) const {
  if (!definition_.is("threshold", "none") && data.class_names.size() != 2) {
    throw InputError("'threshold' needs two classes, and there are {}.", data.class_names.size());
  }
  if (both_strands_ && !data.has_sequences())
    throw InputError("strand = \"both\" needs sequences, and this is a table of numbers.");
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

SEQSWEEP_SAVE_AS(PipelineModel, "pipeline")
SEQSWEEP_SAVE_AS(ThresholdModel, "threshold")
