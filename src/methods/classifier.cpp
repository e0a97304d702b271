#include "seqsweep/classifier.hpp"

#include <algorithm>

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

ModelPointer Classifier::fit(const TrainingView& view, const FitOptions& options) const {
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
  known.class_count = present.size();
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
