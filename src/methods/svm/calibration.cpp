#include "methods/svm/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "methods/out_of_fold.hpp"
#include "methods/scores.hpp"
#include "methods/solvers/quasi_newton.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kCalibrationFolds = 5;

double logistic(double x) {
  return 1 / (1 + std::exp(-x));
}

struct Sigmoid {
  double slope = 0;
  double offset = 0;

  [[nodiscard]] double operator()(double score) const { return logistic(slope * score + offset); }
  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, slope, offset); }
};

Sigmoid fit_sigmoid(const TrainingView& view, const Scores& scores, std::size_t label) {
  const std::vector<double> class_weights = view.class_weights();
  const double total = std::accumulate(class_weights.begin(), class_weights.end(), 0.0);
  // Targets just short of 0 and 1 keep the slope finite when the classes are separable.
  const double high = (class_weights[label] + 1) / (class_weights[label] + 2);
  const double low = 1 / (total - class_weights[label] + 2);
  double largest = 0;
  for (std::size_t row = 0; row < view.size(); ++row)
    largest = std::max(largest, std::abs(scores[row][label]));
  const double unit = largest > 0 ? largest / 4 : 1;

  const Objective loss = [&](const std::vector<double>& point, std::vector<double>& gradient) {
    gradient = {0, 0};
    double sum = 0;
    for (std::size_t row = 0; row < view.size(); ++row) {
      const double score = scores[row][label] / unit;
      const double logit = point[0] * score + point[1];
      const double target = view.labels[row] == label ? high : low;
      const double weight = view.weights[row] / total;
      const double odds = std::exp(-std::abs(logit));
      const double slope = weight * ((logit > 0 ? 1 : odds) / (1 + odds) - target);
      sum += weight * (std::max(logit, 0.0) + std::log(1 + odds) - target * logit);
      gradient[0] += slope * score;
      gradient[1] += slope;
    }
    return sum;
  };
  const std::vector<double> best = minimize(loss, {0, 0}, {.tolerance = 1e-6, .most_steps = 100});
  return {best[0] / unit, best[1]};
}

struct CalibratedModel : Model {
  ModelPointer scorer;
  std::vector<Sigmoid> sigmoids;  // Of two classes, for the second only.

  [[nodiscard]] Scores score(const Records& records) const override {
    return calibrated(scorer->score(records));
  }

  [[nodiscard]] std::optional<LinearForm> linear_form() const override {
    std::optional<LinearForm> form = scorer->linear_form();
    if (!form) return std::nullopt;
    form->finish = [this, inner = form->finish](Scores values) {
      return Prediction::from(calibrated(inner(std::move(values)).scores));
    };
    return form;
  }

  [[nodiscard]] Scores calibrated(Scores scores) const {
    for (std::size_t row = 0; row < scores.rows(); ++row) {
      const std::span<double> values = scores[row].last(sigmoids.size());
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = sigmoids[i](values[i]);
      if (scores.classes == 2) scores[row][0] = 1 - values[0];
    }
    normalize_rows(scores);
    return scores;
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, scorer, sigmoids);
  }
};

}  // namespace

ModelPointer fit_calibrated(const Classifier& scorer, const TrainingView& view, FitOptions options) {
  options.probabilities = false;
  const Scores scores = out_of_fold_scores(view, kCalibrationFolds, options.child("calibration"),
                                           std::bind_front(&Classifier::fit, &scorer));
  auto model = std::make_shared<CalibratedModel>();
  model->scorer = scorer.fit(view, options);
  for (std::size_t label = view.class_count == 2 ? 1 : 0; label < view.class_count; ++label) {
    model->sigmoids.push_back(fit_sigmoid(view, scores, label));
  }
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(CalibratedModel, "calibrated")
