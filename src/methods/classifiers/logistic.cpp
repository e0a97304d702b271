#include <cmath>

#include "methods/softmax_model.hpp"
#include "methods/solvers/cross_entropy.hpp"
#include "methods/solvers/quasi_newton.hpp"
#include "methods/used_columns_model.hpp"
#include "numeric/moments.hpp"
#include "seqsweep/classifier.hpp"

namespace seqsweep {
namespace {

/// The mean loss and its penalty, in variables that centre each column and give it unit curvature. The
/// optimum is the same, and is reached in few steps however the features are scaled.
class Problem {
 public:
  Problem(const TrainingView& view, double c, bool is_l1)
      : features_(view.features()),
        rows_(all_indices(view.size())),
        width_(features_.columns() + 1),
        loss_(view),
        total_weight_(total_of(view.weights)),
        strength_(1 / (c * total_weight_)),
        is_l1_(is_l1) {
    ColumnMoments moments = column_moments(features_, rows_, view.weights);
    means_ = std::move(moments.means);
    const double typical_curvature = 0.4 / static_cast<double>(view.class_count);
    for (const double variance : moments.variances) {
      units_.push_back(variance > 0 ? 1 / std::sqrt(typical_curvature * variance + (is_l1 ? 0 : strength_))
                                    : 0);
    }
    units_.push_back(1 / std::sqrt(typical_curvature));
  }

  [[nodiscard]] std::size_t size() const { return loss_.outputs() * width_; }

  [[nodiscard]] std::vector<double> l1_weights() const {
    std::vector<double> weights(is_l1_ ? size() : 0);
    for (std::size_t i = 0; i < weights.size(); ++i)
      weights[i] = i % width_ + 1 < width_ ? strength_ * units_[i % width_] : 0;
    return weights;
  }

  [[nodiscard]] std::vector<LinearFunction> functions_at(const std::vector<double>& point) const {
    std::vector<LinearFunction> functions(loss_.outputs(), units_);
    auto variable = point.begin();
    for (LinearFunction& function : functions) {
      for (double& weight : function) weight *= *variable++;
      function.back() -= dot(means_, function);
    }
    return functions;
  }

  double evaluate_at(const std::vector<double>& point, std::vector<double>& gradient) {
    const std::vector<LinearFunction> functions = functions_at(point);
    for (std::size_t output = 0; output < functions.size(); ++output)
      evaluate(functions[output], features_, loss_.logits(output));
    double value = loss_.evaluate() / total_weight_;
    const double ridge = is_l1_ ? 0 : strength_;
    auto slope = gradient.begin();
    for (std::size_t output = 0; output < functions.size(); ++output) {
      const float* residuals = loss_.gradient(output);
      const double total = total_of({residuals, rows_.size()});
      sums_.assign(padded(width_), 0);
      add_rows(features_, rows_, residuals, sums_.data());
      for (std::size_t column = 0; column + 1 < width_; ++column) {
        const double weight = functions[output][column];
        value += ridge * weight * weight / 2;
        *slope++ =
            units_[column] * ((sums_[column] - total * means_[column]) / total_weight_ + ridge * weight);
      }
      *slope++ = units_.back() * total / total_weight_;
    }
    return value;
  }

 private:
  const FeatureMatrix& features_;
  Indices rows_;
  std::size_t width_;
  CrossEntropy loss_;
  double total_weight_;
  double strength_;
  bool is_l1_;
  std::vector<double> means_;
  std::vector<double> units_;
  std::vector<double> sums_;
};

class LogisticRegression : public Classifier {
 public:
  explicit LogisticRegression(const Parameters& parameters)
      : Classifier(parameters),
        c_(parameters.real_or("c", std::numeric_limits<double>::infinity())),
        is_l1_(parameters.is("penalty", "l1")),
        tolerance_(parameters.real("tol")),
        most_steps_(parameters.count("max_iter")) {}

  [[nodiscard]] double cost(const Shape& shape) const override {
    return 5e-5 + 30 * (shape.classes - 1) * (2e-10 * shape.cells() + 3e-9 * shape.rows);
  }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& given, const FitOptions& options) const override {
    return fit_on_used_columns(given, [&](const TrainingView& view) {
      Problem problem(view, c_, is_l1_);
      std::vector<LinearFunction> logits = problem.functions_at(
          minimize(std::bind_front(&Problem::evaluate_at, &problem), std::vector<double>(problem.size()),
                   {options.screening ? 10 * tolerance_ : tolerance_, most_steps_, problem.l1_weights()}));
      if (view.class_count == 2) logits.emplace(logits.begin(), logits.front().size());
      return softmax_model(std::move(logits));
    });
  }

  double c_;
  bool is_l1_;
  double tolerance_;
  std::size_t most_steps_;
};

}  // namespace

Method logistic_method() {
  return {
      .name = "logistic",
      .kind = "classifier",
      .summary =
          "Logistic regression, multinomial for more than two classes. The intercept is not penalized.",
      .capabilities = {.supervised = true, .probabilities = true},
      .parameters =
          {
              Parameter::choice("penalty", {"l2", "l1", "none"}, "On the weights."),
              Parameter::real("c", 1.0, "The inverse of the penalty's strength.")
                  .above(0)
                  .only_when("penalty", {"l2", "l1"}),
              Classifier::class_weight_parameter(),
              Parameter::real("tol", 1e-4,
                              "It stops at this gradient of the mean loss, with columns at unit scale.")
                  .above(0),
              Parameter::integer("max_iter", 1000, "Quasi-Newton steps at most.").at_least(1),
          },
      .make = construct<LogisticRegression>,
  };
}

}  // namespace seqsweep
