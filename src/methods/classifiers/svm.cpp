#include <cmath>

#include "methods/kernels/string_kernel.hpp"
#include "methods/svm/calibration.hpp"
#include "methods/svm/kernel_machine.hpp"
#include "methods/svm/linear_machine.hpp"
#include "methods/used_columns_model.hpp"
#include "numeric/moments.hpp"
#include "seqsweep/registry.hpp"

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
        tolerance_(parameters.real("tol")) {
    if (parameters.at("kernel").is_table()) string_kernel_ = make<StringKernel>(parameters.at("kernel"));
  }

  [[nodiscard]] double cost(const Shape& shape) const override {
    const double fits = parameters_.flag("probability") ? 4 : 1;
    if (string_kernel_) return fits * string_cost(shape);
    if (solves_in_primal(shape.rows, shape.columns))
      return fits * (5e-5 + 1e-8 * (shape.classes - 1) * shape.cells());
    const double row_cost = shape.rows > kMostRowsToPair ? 1e-10 * shape.cells() : 0;
    return fits * (1e-4 + shape.rows * (2e-9 * shape.rows + row_cost));
  }

 private:
  [[nodiscard]] double string_cost(const Shape& shape) const {
    if (shape.length == 0)
      throw InputError("a string kernel needs sequences, and this is a table of numbers.");
    // Several fits share the pairs of a small set. A large one measures its rows several times over.
    const double passes = shape.rows > kMostRowsToPair ? 2 : 0.2;
    return 1e-4 + shape.rows * (shape.rows + shape.queries) *
                      (2e-9 + passes * string_kernel_->pair_cost(shape.length));
  }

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
    TrainingView view = given;
    if (string_kernel_) {
      view.records.sequences = in_pairable_set(given.records.sequences);
    } else if (!in_primal) {
      view.records.features = with_pairable_origin(features);
    }
    if (options.probabilities || parameters_.flag("probability")) {
      Value plain = parameters_.table();
      plain.set("probability", false);
      plain.set("class_weight", "none");  // The view has them already.
      return fit_calibrated(SupportVectorMachine(Parameters(plain)), view, options);
    }
    const auto scored = [&](const ModelPointer& machine) {
      return parameters_.is("multiclass", "coupling") && view.class_count > 2 ? with_coupled_margins(machine)
                                                                              : machine;
    };
    if (string_kernel_) return scored(fit_string_machine(view, parameters_.at("kernel"), c_, tolerance_));
    if (!in_primal) return scored(fit_kernel_machine(view, kernel_for(features), c_, tolerance_));
    return fit_on_used_columns(view, [&](const TrainingView& used) {
      return scored(fit_linear_machine(used, c_, options.screening ? kScreeningGap : tolerance_ / 10));
    });
  }

  Parameters parameters_;
  KernelFunction::Kind kind_;
  double c_;
  double tolerance_;
  std::shared_ptr<const StringKernel> string_kernel_;
};

}  // namespace

Method svm_method() {
  return {
      .name = "svm",
      .kind = "classifier",
      .version = 2,
      .summary =
          "Support vector machine with hinge loss and a free intercept, one class against one: libsvm's "
          "problem.",
      .citation = "Cortes and Vapnik 1995, Machine Learning 20:273",
      .capabilities = {.supervised = true},
      .parameters =
          {
              Parameter::part("kernel", "kernel", "rbf",
                              "A string kernel reads the sequences, and needs no features.")
                  .or_words(kernel_names()),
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
              Parameter::choice("multiclass", {"votes", "coupling"},
                                "What scores more than two classes: their pairs' votes, or a soft minimum of "
                                "their margins."),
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
