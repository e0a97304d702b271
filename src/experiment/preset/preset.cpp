#include "experiment/preset/preset.hpp"

#include <ranges>

#include "experiment/metrics.hpp"
#include "experiment/pipeline.hpp"
#include "experiment/pipeline_models.hpp"
#include "experiment/preset/blend.hpp"
#include "experiment/preset/preset_models.hpp"
#include "experiment/preset/strand_probe.hpp"
#include "experiment/preset/tuner.hpp"
#include "experiment/preset/validation.hpp"
#include "methods/balance.hpp"
#include "methods/scores.hpp"
#include "methods/stacked_model.hpp"

namespace seqsweep {
namespace {

/// Draws the weights towards an even mean about as hard as a hundred rows pull them apart.
constexpr double kPriorStrength = 30;

/// The likeliest class neglects rare ones, and even weights overshoot. So the offsets go part of the way, to
/// where the blend's own probabilities expect the best MCC. Unlike the labels, those carry little noise.
void favour_rare_classes(const TrainingView& view, const Scores& probabilities, Blend& blend) {
  const std::vector<double> totals = view.class_weights();
  const std::vector<double> plain = blend.offsets;
  const std::size_t mcc = metric_index("mcc", {});
  double best = -1;
  for (const double power : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    std::vector<double> favours(totals.size());
    std::ranges::transform(totals, favours.begin(),
                           [&](double total) { return std::pow(std::max(total, 1.0), -power); });
    std::vector<ClassTally> tallies(totals.size());
    for (std::size_t row = 0; row < view.size(); ++row) {
      const std::span<const double> chances = probabilities[row];
      const auto labels = std::views::iota(0U, static_cast<std::uint32_t>(totals.size()));
      const std::uint32_t predicted =
          std::ranges::max(labels, {}, [&](std::size_t label) { return chances[label] * favours[label]; });
      for (const std::uint32_t label : labels) count_outcome(tallies, label, predicted, chances[label]);
    }
    const double expected = metrics_of(tallies, 0, 0)[mcc];
    if (!(expected > best + 1e-4)) continue;
    best = expected;
    for (std::size_t label = 0; label < totals.size(); ++label)
      blend.offsets[label] = plain[label] + std::log(favours[label]);
  }
}

/// `members` has one model for each weight of the blend.
ModelPointer blended(const Blend& blend, const std::vector<ModelPointer>& members) {
  const Indices used = indices_where(members.size(), [&](std::size_t i) { return blend.weights[i] > 0; });
  if (!used.empty()) return stacked_model(take(members, used), blend.as_model());
  Scores shares(1, blend.offsets.size());
  shares.values = blend.offsets;
  softmax_rows(shares);
  return constant_model(shares.values);
}

Findings findings_of(const Preset::Menu& menu, const std::vector<Preset::Member>& members,
                     const Blend& blend) {
  Findings findings{.curves = {}, .selected = {{"survey", menu.traits}, {"preset", {}}}};
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Preset::Member& member = members[i];
    findings.curves.push_back({std::string(kWeightCurvePrefix) + member.name, {blend.weights[i]}});
    if (blend.weights[i] == 0) continue;
    findings.selected.back().features.push_back(
        member.settings.empty() ? member.name : fmt::format("{}[{}]", member.name, member.settings));
    ++findings.feature_count;
  }
  return findings;
}

}  // namespace

Preset::Preset(const Value& definition)
    : definition_(definition), is_fast_(definition.at("preset").text == "fast") {}

Value Preset::shared_keys(const Survey& survey) const {
  Value shared = definition_.table();
  if (survey.is_table && shared.at("features").items.empty()) shared.set("features", Value::list({"table"}));
  return shared;
}

std::vector<Recipe> Preset::recipes(const Survey& survey) const {
  return recipes_for(survey, is_fast_, !shared_keys(survey).at("features").items.empty());
}

Preset::Menu Preset::choose(const TrainingView& view, Seed seed) const {
  Survey survey(view);
  if (!survey.is_table) {
    survey.pools_strands = definition_.is("strand", "both") || strands_tell_alike(view, seed.child("probe"));
  }
  return {survey.traits(), recipes(survey)};
}

Preset::Member Preset::fit_member(const Recipe& recipe, const TrainingView& view, Seed seed) const {
  return Tuner(recipe, shared_keys(Survey(view)), view, is_fast_, seed).tune();
}

ModelPointer Preset::blend(const Menu& menu, const std::vector<Member>& members, const TrainingView& view,
                           const Tuning& tuning, Seed seed) const {
  TrainingView judged = judged_rows(view, validation_splits(view, is_fast_, seed));
  if (!definition_.is("balance", "none")) judged = with_balanced_weights(judged);
  std::vector<Scores> held_out;
  std::vector<ModelPointer> recorded;
  std::vector<ModelPointer> models;
  for (const Member& member : members) {
    recorded.push_back(recorded_model(held_out.emplace_back(member.held_out)));
    models.push_back(member.model);
  }
  Blend blend(held_out, judged, {1 / static_cast<double>(members.size()), kPriorStrength});
  // A member that tells nothing has logits of zero, and only the prior gives it weight.
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (std::ranges::all_of(held_out[i].values, [](double logit) { return logit == 0; }))
      blend.weights[i] = 0;
  }
  const Scores probabilities = blended(blend, recorded)->score(judged.records);
  const bool has_threshold = !definition_.is("threshold", "none");
  if (!has_threshold) favour_rare_classes(judged, probabilities, blend);
  ModelPointer model = preset_model(blended(blend, models), findings_of(menu, members, blend));
  if (!has_threshold) return model;
  return threshold_model(model, tuning.positive,
                         definition_.is("threshold", "tuned")
                             ? best_threshold(judged.labels, probabilities, tuning.positive, tuning.metric)
                             : definition_.real("threshold"));
}

ModelPointer Preset::fit(const TrainingView& view, const Tuning& tuning, Seed seed) const {
  const Menu menu = choose(view, seed);
  std::vector<Member> members;
  for (const Recipe& recipe : menu.recipes) members.push_back(fit_member(recipe, view, seed));
  return blend(menu, members, view, tuning, seed);
}

std::vector<Recipe> Preset::plan(const Dataset& data, const Shape& shape) const {
  const Indices rows = all_indices(data.size());
  Survey survey(data.training_view(rows, rows));
  survey.rows = static_cast<std::size_t>(shape.rows);
  std::vector<Recipe> planned = recipes(survey);
  for (const Recipe& recipe : planned) {
    Shape fitted = shape;
    if (recipe.most_rows > 0) fitted.rows = std::min(shape.rows, static_cast<double>(recipe.most_rows));
    std::ignore = Pipeline(member_definition(recipe, starting_settings(recipe), shared_keys(survey)), {})
                      .plan(data, fitted);
  }
  return planned;
}

}  // namespace seqsweep
