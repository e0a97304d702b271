#include <cmath>

#include "methods/svm/calibration.hpp"
#include "methods/svm/kernel_machine.hpp"
#include "methods/svm/linear_machine.hpp"
#include "methods/used_columns_model.hpp"
#include "numeric/kernel_rows.hpp"
#include "numeric/moments.hpp"

namespace seqsweep {
namespace {

// Enough to rank subsets of columns, at about half the cost of the default.
constexpr double kScreeningGap = 0.01;

/// In the order of KernelFunction::Kind.
std::vector<std::string> kernel_names() {
  return {"rbf", "linear", "poly", "sigmoid"};
}

class SupportVectorMachine : public Classifier {
 public:
  explicit SupportVectorMachine(const Parameters& parameters)
      : Classifier(parameters),
        parameters_(parameters),
        kind_(parameters.one_of<KernelFunction::Kind>("kernel", kernel_names())),
        c_(parameters.real("c")),
        tolerance_(parameters.real("tol")) {}

  [[nodiscard]] double cost(const Shape& shape) const override {
    const double fits = parameters_.flag("probability") ? 4 : 1;
    if (solves_in_primal(shape.rows, shape.columns))
      return fits * (5e-5 + 1e-8 * (shape.classes - 1) * shape.cells());
    const double row_cost = shape.rows > kMostRowsToPair ? 1e-10 * shape.cells() : 0;
    return fits * (1e-4 + shape.rows * (2e-9 * shape.rows + row_cost));
  }

 private:
  /// Newton steps cost the square of the columns, and the dual the square of the rows.
  [[nodiscard]] bool solves_in_primal(double rows, double columns) const {
    return kind_ == KernelFunction::Kind::linear &&
           (columns <= 200 || rows > 6 * columns || rows > kMostRowsToPair);
  }

  [[nodiscard]] KernelFunction kernel_for(const FeatureMatrix& features) const {
    double gamma =
        parameters_.real_or("gamma", 1 / static_cast<double>(std::max<std::size_t>(features.columns(), 1)));
    if (parameters_.is("gamma", "scale")) {
      const double variance = overall_variance(features);
      gamma = variance > 0 ? gamma / variance : 1;
    }
    return {kind_, static_cast<float>(gamma), static_cast<float>(parameters_.real_or("coef0", 0)),
            static_cast<int>(parameters_.real_or("degree", 1))};
  }

  [[nodiscard]] ModelPointer fit_model(const TrainingView& given, const FitOptions& options) const override {
    const FeatureMatrix& features = given.features();
    const bool in_primal =
        solves_in_primal(static_cast<double>(features.rows()), static_cast<double>(features.columns()));
    const TrainingView view = in_primal ? given : given.with_features(with_pairable_origin(features));
    if (options.probabilities || parameters_.flag("probability")) {
      Value plain = parameters_.table();
      plain.set("probability", false);
      plain.set("class_weight", "none");  // The view has them already.
      return fit_calibrated(SupportVectorMachine(Parameters(plain)), view, options);
    }
    if (!in_primal) return fit_kernel_machine(view, kernel_for(features), c_, tolerance_);
    return fit_on_used_columns(view, [&](const TrainingView& used) {
      return fit_linear_machine(used, c_, options.screening ? kScreeningGap : tolerance_ / 10);
    });
  }

  Parameters parameters_;
  KernelFunction::Kind kind_;
  double c_;
  double tolerance_;
};

}  // namespace

Method svm_method() {
  return {
      .name = "svm",
      .kind = "classifier",
      .summary =
          "Support vector machine with hinge loss and a free intercept, one class against one: libsvm's "
          "problem.",
      .citation = "Cortes and Vapnik 1995, Machine Learning 20:273",
      .capabilities = {.supervised = true},
      .parameters =
          {
              Parameter::choice("kernel", kernel_names(), "The kernel."),
              Parameter::real("c", 1.0, "The cost of a margin error.").inside(0, 1e12),
              Parameter::real(
                  "gamma", "scale",
                  "`auto` is 1 / columns, and `scale` divides that by the variance of all values.")
                  .inside(0, 1e30)
                  .or_words({"scale", "auto"})
                  .only_when("kernel", {"rbf", "poly", "sigmoid"}),
              Parameter::integer("degree", 3, "The polynomial's.")
                  .between(1, 100)
                  .only_when("kernel", {"poly"}),
              Parameter::real("coef0", 0.0, "Added to gamma times the product.")
                  .only_when("kernel", {"poly", "sigmoid"}),
              Parameter::flag("probability", false,
                              "Calibrate the scores on five inner folds. A soft vote or a fixed threshold "
                              "does so by itself."),
              Classifier::class_weight_parameter(),
              Parameter::real("tol", 1e-3,
                              "libsvm's stopping tolerance. A narrow linear problem stops at a relative "
                              "duality gap of a tenth of it.")
                  .between(1e-5, 1),
          },
      .make = construct<SupportVectorMachine>,
  };
}

}  // namespace seqsweep
