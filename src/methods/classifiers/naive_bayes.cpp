#include <algorithm>
#include <cmath>

#include "methods/class_moments.hpp"
#include "methods/scores.hpp"
#include "methods/softmax_model.hpp"
#include "numeric/moments.hpp"
#include "seqsweep/classifier.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

/// Ones where a value is above the threshold.
FeatureMatrix binarized(const FeatureMatrix& features, double threshold) {
  if (features.storage() == Storage::bits && threshold < 1) return features;
  FeatureData bits(features.storage() == Storage::sparse ? Storage::sparse : Storage::bits, features.rows(),
                   features.columns());
  for (std::size_t row = 0; row < features.rows(); ++row) {
    features.for_each_nonzero(
        row, [&](std::size_t column, float value) { bits.put(row, column, value > threshold ? 1 : 0); });
  }
  return FeatureMatrix(std::move(bits));
}

struct BernoulliBayesModel : Model {
  double threshold = 0;
  ModelPointer on_bits;

  [[nodiscard]] Scores score(const Records& records) const override {
    return on_bits->score(records.with_features(binarized(records.features, threshold)));
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, threshold, on_bits);
  }
};

struct GaussianBayesModel : Model {
  std::vector<std::vector<double>> means;
  std::vector<std::vector<double>> half_precisions;
  std::vector<double> at_origin;  // Each class's log-likelihood of a row of zeros.

  [[nodiscard]] Scores score(const Records& records) const override {
    Scores scores(records.size(), means.size());
    const FeatureMatrix& features = records.features;
    const bool is_dense = features.is_dense();
    std::vector<float> values(is_dense ? features.columns() : 0);
    std::vector<double> terms(values.size());
    for (std::size_t row = 0; row < records.size(); ++row) {
      if (is_dense) features.copy_row(row, values.data());
      for (std::size_t label = 0; label < means.size(); ++label) {
        const auto term = [centres = means[label].data()](std::size_t column, double value) {
          return value * (value - 2 * centres[column]);
        };
        double sum = 0;
        if (is_dense) {
          for (std::size_t column = 0; column < terms.size(); ++column)
            terms[column] = term(column, values[column]);
          sum = dot(terms, half_precisions[label]);
        } else {
          features.for_each_nonzero(
              row, [&, halves = half_precisions[label].data()](std::size_t column, double value) {
                sum += halves[column] * term(column, value);
              });
        }
        scores[row][label] = at_origin[label] - sum;
      }
    }
    softmax_rows(scores);
    return scores;
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, means, half_precisions, at_origin);
  }
};

class NaiveBayes : public Classifier {
 public:
  explicit NaiveBayes(const Parameters& parameters)
      : distribution_(parameters.text("distribution")),
        smoothing_(parameters.real(distribution_ == "gaussian" ? "var_smoothing" : "alpha")),
        threshold_(parameters.real_or("binarize", 0)),
        fit_prior_(parameters.flag("fit_prior")) {}

  [[nodiscard]] double cost(const Shape& shape) const override {
    return 2e-5 + (distribution_ == "gaussian" ? 3e-9 : 5e-10) * shape.cells() *
                      (1 + shape.classes * shape.queries / shape.rows);
  }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& view,
                                       const FitOptions& /*options*/) const override {
    if (distribution_ == "gaussian") return fit_gaussian(view);
    return distribution_ == "bernoulli" ? fit_bernoulli(view) : fit_counts(view, false);
  }

  [[nodiscard]] double log_prior(double class_weight) const {
    return fit_prior_ ? std::log(class_weight) : 0;
  }

  [[nodiscard]] ModelPointer fit_bernoulli(const TrainingView& view) const {
    auto model = std::make_shared<BernoulliBayesModel>();
    model->threshold = threshold_;
    model->on_bits = fit_counts(view.with_features(binarized(view.features(), threshold_)), true);
    return model;
  }

  /// Multinomial and Bernoulli log-likelihoods are both linear in the features.
  [[nodiscard]] ModelPointer fit_counts(const TrainingView& view, bool is_bernoulli) const {
    const FeatureMatrix& features = view.features();
    if (has_negative(features)) {
      throw std::domain_error(
          "multinomial naive_bayes cannot take negative features; use distribution = \"gaussian\"");
    }
    const std::size_t columns = features.columns();
    const std::vector<double> class_weights = view.class_weights();
    std::vector<LinearFunction> log_likelihoods;
    for (const Indices& rows : view.rows_by_class()) {
      const double class_weight = class_weights[log_likelihoods.size()];
      LinearFunction& function = log_likelihoods.emplace_back(padded(columns + 1));
      add_rows(features, rows, view.weights.data(), function.data());
      const double total =
          std::accumulate(function.begin(), function.end(), smoothing_ * static_cast<double>(columns));
      function.resize(columns + 1);
      function.back() = log_prior(class_weight);
      for (double& count : std::span(function).first(columns)) {
        const double rest = is_bernoulli ? std::max(class_weight - count, 0.0) + smoothing_ : total;
        if (is_bernoulli) function.back() += std::log(rest / (class_weight + 2 * smoothing_));
        count = std::log((count + smoothing_) / rest);
      }
    }
    return softmax_model(std::move(log_likelihoods));
  }

  [[nodiscard]] ModelPointer fit_gaussian(const TrainingView& view) const {
    ClassMoments all(view);
    double largest = 0;
    for (std::size_t column = 0; column < view.features().columns(); ++column)
      largest = std::max(largest, (all.within(column) + all.between(column)) / all.total_weight);
    const double least_variance = smoothing_ * (largest > 0 ? largest : 1);
    auto model = std::make_shared<GaussianBayesModel>();
    for (ClassMoments::Class& moments : all.classes) {
      double at_origin = log_prior(moments.weight);
      for (std::size_t column = 0; column < moments.means.size(); ++column) {
        double& half_precision = moments.variances[column];
        half_precision = 0.5 / (half_precision + least_variance);
        at_origin +=
            std::log(half_precision) / 2 - half_precision * moments.means[column] * moments.means[column];
      }
      model->means.push_back(std::move(moments.means));
      model->half_precisions.push_back(std::move(moments.variances));
      model->at_origin.push_back(at_origin);
    }
    return model;
  }

  std::string distribution_;
  double smoothing_;
  double threshold_;
  bool fit_prior_;
};

}  // namespace

Method naive_bayes_method() {
  return {
      .name = "naive_bayes",
      .kind = "classifier",
      .version = 2,
      .summary = "Bayes' rule, with the features taken as independent within each class.",
      .capabilities = {.supervised = true, .probabilities = true},
      .parameters =
          {
              Parameter::choice("distribution", {"multinomial", "bernoulli", "gaussian"},
                                "`multinomial` needs features that are not negative."),
              Parameter::real("alpha", 1.0, "Added to every count.")
                  .above(0)
                  .only_when("distribution", {"multinomial", "bernoulli"}),
              Parameter::real("binarize", 0.0, "A feature is present above this.")
                  .at_least(0)
                  .only_when("distribution", {"bernoulli"}),
              Parameter::real("var_smoothing", 1e-9, "This share of the largest variance is added to all.")
                  .above(0)
                  .only_when("distribution", {"gaussian"}),
              Parameter::flag("fit_prior", true,
                              "Take the priors from the class sizes, instead of equal ones."),
          },
      .make = construct<NaiveBayes>,
  };
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(BernoulliBayesModel, "bernoulli_bayes")
SEQSWEEP_SAVE_AS(GaussianBayesModel, "gaussian_bayes")
