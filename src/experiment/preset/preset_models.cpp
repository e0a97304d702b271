#include "experiment/preset/preset_models.hpp"

#include "seqsweep/error.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct LogitModel : Model {
  ModelPointer scorer;
  bool gives_probabilities = false;
  double factor = 1;

  [[nodiscard]] Scores score(const Records& records) const override {
    return as_logits(scorer->score(records), gives_probabilities, factor);
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, scorer, gives_probabilities, factor);
  }
};

struct RecordedModel : Model {
  Scores scores;

  [[nodiscard]] Scores score(const Records& /*records*/) const override { return scores; }

  void serialize(auto& archive, unsigned /*version*/) { serialize_as<Model>(archive, *this, scores); }
};

struct PresetModel : Model {
  ModelPointer blended;
  Findings found;

  [[nodiscard]] Scores score(const Records& records) const override { return blended->score(records); }

  void describe(const ColumnNames& /*input*/, Findings& findings) const override { findings = found; }

  void serialize(auto& archive, unsigned /*version*/) { serialize_as<Model>(archive, *this, blended, found); }
};

struct OneLengthModel : Model {
  ModelPointer model;
  std::size_t length = 0;

  [[nodiscard]] Scores score(const Records& records) const override { return predict(records).scores; }

  [[nodiscard]] Prediction predict(const Records& records) const override {
    for (std::size_t row = 0; row < records.size(); ++row) {
      if (records.sequences[row].size() != length)
        throw InputError("the model takes records of {} bases.", length);
    }
    return model->predict(records);
  }

  void serialize(auto& archive, unsigned /*version*/) { serialize_as<Model>(archive, *this, model, length); }
};

}  // namespace

Scores as_logits(Scores scores, bool are_probabilities, double factor) {
  // No member is believed beyond this, so that one overconfident miss cannot sink it.
  constexpr double kLeastProbability = 1e-3;
  for (std::size_t row = 0, rows = scores.rows(); row < rows; ++row) {
    const std::span<double> values = scores[row];
    for (double& value : values) value = are_probabilities ? std::log(value + kLeastProbability) : value;
    const double mean = std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
    for (double& value : values) value = factor * (value - mean);
  }
  return scores;
}

ModelPointer logit_model(ModelPointer scorer, bool gives_probabilities, double factor) {
  auto model = std::make_shared<LogitModel>();
  model->scorer = std::move(scorer);
  model->gives_probabilities = gives_probabilities;
  model->factor = factor;
  return model;
}

ModelPointer recorded_model(Scores scores) {
  auto model = std::make_shared<RecordedModel>();
  model->scores = std::move(scores);
  return model;
}

ModelPointer preset_model(ModelPointer blended, Findings findings) {
  auto model = std::make_shared<PresetModel>();
  model->blended = std::move(blended);
  model->found = std::move(findings);
  return model;
}

ModelPointer one_length_model(ModelPointer model, std::size_t length) {
  auto guarded = std::make_shared<OneLengthModel>();
  guarded->model = std::move(model);
  guarded->length = length;
  return guarded;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(LogitModel, "logits")
SEQSWEEP_SAVE_AS(RecordedModel, "recorded")
SEQSWEEP_SAVE_AS(PresetModel, "preset")
SEQSWEEP_SAVE_AS(OneLengthModel, "one_length")
