#include "methods/scores.hpp"

#include <algorithm>

#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct ConstantModel : Model {
  std::vector<double> row;

  [[nodiscard]] Scores score(const Records& records) const override {
    Scores scores(records.size(), row.size());
    for (std::size_t i = 0; i < records.size(); ++i) std::ranges::copy(row, scores[i].begin());
    return scores;
  }

  void serialize(auto& archive, unsigned /*version*/) { serialize_as<Model>(archive, *this, row); }
};

}  // namespace

Prediction Prediction::from(Scores scores) {
  Indices classes(scores.rows());
  for (std::size_t row = 0; row < classes.size(); ++row) {
    const std::span<const double> values = scores[row];
    double highest = values[0];
    for (std::uint32_t label = 1; label < values.size(); ++label) {
      classes[row] += (label - classes[row]) * static_cast<std::uint32_t>(values[label] > highest);
      highest = std::max(highest, values[label]);
    }
  }
  return {std::move(scores), std::move(classes)};
}

void softmax_rows(Scores& scores) {
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    const double highest = std::ranges::max(scores[row]);
    for (double& value : scores[row]) value = std::exp(value - highest);
  }
  normalize_rows(scores);
}

void normalize_rows(Scores& scores) {
  for (std::size_t row = 0, rows = scores.rows(); row < rows; ++row) {
    const double total = std::accumulate(scores[row].begin(), scores[row].end(), 0.0);
    for (double& value : scores[row])
      value = total == 0 ? 1.0 / static_cast<double>(scores.classes) : value / total;
  }
}

double weighted_error(const TrainingView& view, IndexSpan predicted) {
  double wrong = 0;
  double total = 0;
  for (std::size_t row = 0; row < predicted.size(); ++row) {
    wrong += view.weights[row] * static_cast<float>(predicted[row] != view.labels[row]);
    total += view.weights[row];
  }
  return wrong / total;
}

ModelPointer constant_model(std::vector<double> scores) {
  auto model = std::make_shared<ConstantModel>();
  model->row = std::move(scores);
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(ConstantModel, "constant")
