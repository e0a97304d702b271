#include "experiment/pipeline_models.hpp"

#include "methods/encoders/words.hpp"
#include "seqsweep/ensemble.hpp"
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
  return {records.sequences.with_other_strand(), records.features.take_rows(twice(records.size())),
          records.tables};
}

LinearTerms on_other_strand(const LinearTerms& function) {
  LinearTerms mirrored = function;
  for (std::size_t i = 0; i < function.words.size(); ++i) {
    const LinearTerms::Words& words = function.words[i];
    for (std::size_t word = 0; word < words.weights.size(); ++word)
      mirrored.words[i].weights[word] = words.weights[reverse_complement(word, words.length)];
  }
  return mirrored;
}

/// The rows are all records, and then all their reverse complements.
Scores mean_of_strands(Scores scores) {
  const std::size_t half = scores.values.size() / 2;
  for (std::size_t i = 0; i < half; ++i) scores.values[i] = (scores.values[i] + scores.values[half + i]) / 2;
  scores.values.resize(half);
  return scores;
}

/// Doubles the functions. Their values on the other strand are then finished as rows of their own.
LinearForm over_both_strands(LinearForm form) {
  const std::size_t count = form.functions.size();
  for (std::size_t i = 0; i < count; ++i) form.functions.push_back(on_other_strand(form.functions[i]));
  form.finish = [count, inner = form.finish](const Scores& values) {
    const std::size_t rows = values.rows();
    Scores stacked(2 * rows, count);
    for (std::size_t row = 0; row < rows; ++row) {
      std::ranges::copy(values[row].first(count), stacked[row].begin());
      std::ranges::copy(values[row].last(count), stacked[rows + row].begin());
    }
    return Prediction::from(mean_of_strands(inner(std::move(stacked)).scores));
  };
  return form;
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
    return mean_of_strands(std::move(scores));
  }

  void describe(const ColumnNames& input, Findings& findings) const override {
    classifier->describe(steps->describe(input, findings), findings);
    findings.feature_count = static_cast<double>(feature_count);
  }

  [[nodiscard]] std::optional<LinearForm> linear_form() const override {
    std::optional<LinearForm> form = classifier->linear_form();
    if (!form || !std::ranges::all_of(form->functions,
                                      [&](LinearTerms& function) { return steps->pull_back(function); }))
      return std::nullopt;
    if (!both_strands) return form;
    return over_both_strands(std::move(*form));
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
  [[nodiscard]] Prediction predict(const Records& records) const override { return decide(score(records)); }

  [[nodiscard]] Prediction decide(Scores scores) const {
    Indices classes(scores.rows());
    for (std::size_t row = 0; row < classes.size(); ++row)
      classes[row] = scores[row][positive] >= threshold ? positive : 1 - positive;
    return {std::move(scores), std::move(classes)};
  }

  void describe(const ColumnNames& input, Findings& findings) const override {
    scorer->describe(input, findings);
    findings.curves.push_back({"threshold", {threshold}});
  }

  [[nodiscard]] std::optional<LinearForm> linear_form() const override {
    std::optional<LinearForm> form = scorer->linear_form();
    if (form)
      form->finish = [this, inner = form->finish](Scores values) {
        return decide(inner(std::move(values)).scores);
      };
    return form;
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, scorer, positive, threshold);
  }
};

struct EnsembleModel : Model {
  Value ensemble;
  std::vector<ModelPointer> members;

  [[nodiscard]] Scores score(const Records& records) const override { return predict(records).scores; }

  [[nodiscard]] Prediction predict(const Records& records) const override {
    std::vector<Prediction> predictions;
    for (const ModelPointer& member : members) predictions.push_back(member->predict(records));
    return make<Ensemble>(ensemble)->combine(predictions);
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, ensemble, members);
  }
};

}  // namespace

TrainingView with_other_strand(const TrainingView& view) {
  TrainingView both = view.take_rows(twice(view.size()));
  both.records = with_other_strand(view.records);
  return both;
}

ModelPointer pipeline_model(TransformPointer steps, ModelPointer classifier, std::size_t feature_count,
                            bool both_strands) {
  auto model = std::make_shared<PipelineModel>();
  model->steps = std::move(steps);
  model->classifier = std::move(classifier);
  model->feature_count = feature_count;
  model->both_strands = both_strands;
  return model;
}

ModelPointer threshold_model(ModelPointer scorer, std::uint32_t positive, double threshold) {
  auto model = std::make_shared<ThresholdModel>();
  model->scorer = std::move(scorer);
  model->positive = positive;
  model->threshold = threshold;
  return model;
}

ModelPointer ensemble_model(Value ensemble, std::vector<ModelPointer> members) {
  auto model = std::make_shared<EnsembleModel>();
  model->ensemble = std::move(ensemble);
  model->members = std::move(members);
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(PipelineModel, "pipeline")
SEQSWEEP_SAVE_AS(ThresholdModel, "threshold")
SEQSWEEP_SAVE_AS(EnsembleModel, "ensemble")
