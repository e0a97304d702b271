#include "experiment/preset/tuner.hpp"

#include <map>

#include "data/copy_records.hpp"
#include "experiment/pipeline.hpp"
#include "experiment/preset/blend.hpp"
#include "experiment/preset/preset_models.hpp"
#include "experiment/preset/validation.hpp"
#include "methods/balance.hpp"
#include "methods/kernels/string_kernel.hpp"
#include "methods/scores.hpp"
#include "numeric/products.hpp"
#include "seqsweep/checkpoint.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

const Method& classifier_of(const Value& definition) {
  return *find_method(Classifier::kKind, definition.at("classifier").at("method").text);
}

TrainingView in_pairable_set(TrainingView view) {
  view.records.sequences = in_pairable_set(view.records.sequences);
  return view;
}

}  // namespace

Scores score_apart(const Model& model, const Records& records, IndexSpan rows) {
  constexpr std::size_t kPiece = 8192;
  if (records.sequences.set().size() <= kMostRowsToPair) return model.score(records.take_rows(rows));
  Scores scores;
  for_each_batch(rows, kPiece, [&](std::size_t /*first*/, IndexSpan some) {
    const Scores piece = model.score(copy_records(records, some));
    scores.classes = piece.classes;
    scores.values.insert(scores.values.end(), piece.values.begin(), piece.values.end());
  });
  return scores;
}

Tuner::Tuner(const Recipe& recipe, const Value& shared, TrainingView view, bool is_fast, Seed seed)
    : recipe_(recipe),
      shared_(shared),
      view_(in_pairable_set(std::move(view))),
      splits_(validation_splits(view_, is_fast, seed)),
      judged_(judged_rows(view_, splits_)),
      seed_(seed.child(recipe.name)) {}

ModelPointer Tuner::fit(const Value& definition, const TrainingView& view, Seed seed) const {
  TrainingView rows = recipe_.most_rows > 0 ? thinned(view, recipe_.most_rows, seed.child("rows")) : view;
  if (rows.records.sequences.set().size() > kMostRowsToPair)
    rows.records = copy_records(rows.records, all_indices(rows.size()));
  return Pipeline(definition, {}).fit(rows, {seed});
}

Tuner::Candidate Tuner::judge(const Indices& settings) const {
  const Value definition = member_definition(recipe_, settings, shared_);
  Candidate candidate{.logits = Scores(0, view_.class_count), .model = nullptr};
  std::vector<double>& values = candidate.logits.values;
  for (const Split& split : splits_) {
    candidate.model = fit(definition, view_.take_rows(split.kept), seed_.child(values.size()));
    const Scores scores = score_apart(*candidate.model, view_.records, split.held_out);
    values.insert(values.end(), scores.values.begin(), scores.values.end());
  }
  if (splits_.size() > 1) candidate.model = nullptr;

  candidate.logits = as_logits(candidate.logits, classifier_of(definition).capabilities.probabilities, 1);
  const double spread = std::sqrt(dot(values, values) / static_cast<double>(values.size()));
  const double to_unit = spread > 1e-6 ? 1 / spread : 0;
  const Blend calibration({as_logits(candidate.logits, false, to_unit)}, judged_, {0, 0.05});
  candidate.factor = to_unit * calibration.weights.front();
  candidate.logits = as_logits(candidate.logits, false, candidate.factor);
  candidate.loss = calibration.loss;
  return candidate;
}

Preset::Member Tuner::tune() {
  // A smaller gain, as a share of the loss, is not worth a further step.
  constexpr double kLeastGain = 1e-3;
  std::map<Indices, Candidate> tried;
  Checkpoint checkpoint(digest_of("preset member", seed_.value));
  checkpoint.restore(tried);
  const auto loss_at = [&](const Indices& settings) {
    if (!tried.contains(settings)) tried.emplace(settings, judge(settings));
    checkpoint.save_when_due(tried);
    return tried.at(settings).loss;
  };

  Indices best = starting_settings(recipe_);
  double least_loss = loss_at(best);
  std::vector<std::string> labels;
  for (std::size_t dial = 0; dial < best.size(); ++dial) {
    const std::vector<std::string>& values = recipe_.dials[dial].values;
    for (const int step : {-1, 1}) {
      Indices next = best;
      while ((next[dial] += step) < values.size() && loss_at(next) < (1 - kLeastGain) * least_loss) {
        best = next;
        least_loss = loss_at(best);
      }
    }
    labels.push_back(fmt::format("{}={}", recipe_.dials[dial].name, values[best[dial]]));
  }

  Candidate& winner = tried.at(best);
  const Value definition = member_definition(recipe_, best, shared_);
  if (winner.factor == 0) winner.model = constant_model(std::vector<double>(view_.class_count, 1));
  if (!winner.model) winner.model = fit(definition, view_, seed_.child("refit"));
  return {recipe_.name, fmt::format("{}", fmt::join(labels, ",")), std::move(winner.logits),
          logit_model(winner.model, classifier_of(definition).capabilities.probabilities, winner.factor)};
}

}  // namespace seqsweep
