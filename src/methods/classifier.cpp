#include "seqsweep/classifier.hpp"

#include <algorithm>

#include "methods/balance.hpp"
#include "methods/scores.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

/// A model that was fitted on some of the classes.
struct PartialModel : Model {
  ModelPointer fitted;
  Indices present;
  std::size_t class_count = 0;

  [[nodiscard]] Scores score(const Records& records) const override {
    const Scores known = fitted->score(records);
    Scores scores(records.size(), class_count);
    for (std::size_t row = 0; row < records.size(); ++row) {
      // Zero as a probability, and below the others on any other scale.
      std::ranges::fill(scores[row], std::min(0.0, 2 * std::ranges::min(known[row])));
      for (std::size_t i = 0; i < present.size(); ++i) scores[row][present[i]] = known[row][i];
    }
    return scores;
  }

  [[nodiscard]] Prediction predict(const Records& records) const override {
    return {score(records), take(present, fitted->predict(records).classes)};
  }

  void describe(const ColumnNames& input, Findings& findings) const override {
    fitted->describe(input, findings);
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, fitted, present, class_count);
  }
};

}  // namespace

Parameter Classifier::class_weight_parameter() {
  return Parameter::any("class_weight", "none",
                        "`balanced` gives each class the same total. A table such as `{ hot = 2 }` weights "
                        "the classes that it names.")
      .or_words({"none", "balanced"});
}

Classifier::Classifier(const Parameters& parameters) : class_weight_(parameters.at("class_weight")) {
  const auto is_weight = [](const Value& weight) {
    return weight.is_number() && weight.real > 0 && weight.real < 1e9;
  };
  if (class_weight_.text == "none" || class_weight_.text == "balanced") return;
  if (class_weight_.is_table() && std::ranges::all_of(class_weight_.items, is_weight)) return;
  throw class_weight_.error(
      "'class_weight' must be \"none\", \"balanced\" or a table of positive numbers, not {}.",
      class_weight_.to_toml());
}

ModelPointer Classifier::fit(const TrainingView& view, const FitOptions& options) const {
  if (class_weight_.text == "none") return fit_present_classes(view, options);
  return fit_present_classes(
      class_weight_.is_table() ? with_named_weights(view, class_weight_) : with_balanced_weights(view),
      options);
}

ModelPointer Classifier::fit_present_classes(const TrainingView& view, const FitOptions& options) const {
  std::vector<std::uint8_t> has_weight(view.class_count);
  for (std::size_t row = 0; row < view.size(); ++row) {
    if (view.weights[row] > 0) has_weight[view.labels[row]] = 1;
  }
  const Indices present =
      indices_where(view.class_count, [&](std::size_t label) { return has_weight[label] != 0; });
  if (present.size() == view.class_count) return fit_model(view, options);
  if (present.size() < 2) return constant_model({has_weight.begin(), has_weight.end()});

  TrainingView known =
      view.take_rows(indices_where(view.size(), [&](std::size_t row) { return view.weights[row] > 0; }));
  const auto names = take(std::vector(view.class_names.begin(), view.class_names.end()), present);
  known.class_count = present.size();
  known.class_names = names;
  for (std::uint32_t& label : known.labels)
    label = std::ranges::lower_bound(present, label) - present.begin();
  auto model = std::make_shared<PartialModel>();
  model->fitted = fit_model(known, options);
  model->present = present;
  model->class_count = view.class_count;
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(PartialModel, "partial")
