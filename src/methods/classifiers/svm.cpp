#include "methods/svm/linear_machine.hpp"
#include "seqsweep/classifier.hpp"

namespace seqsweep {
namespace {

// Enough to rank subsets of columns, at about half the cost of the default.
constexpr double kScreeningGap = 0.01;

class SupportVectorMachine : public Classifier {
 public:
  explicit SupportVectorMachine(const Parameters& parameters)
      : c_(parameters.real("c")), tolerance_(parameters.real("tol")) {}

  [[nodiscard]] double cost(const Shape& shape) const override {
    return 5e-5 + 1e-8 * (shape.classes - 1) * shape.cells();
  }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& view, const FitOptions& options) const override {
    return fit_linear_machine(view, c_, options.screening ? kScreeningGap : tolerance_ / 10);
  }

  double c_;
  double tolerance_;
};

}  // namespace

Method svm_method() {
  return {
      .name = "svm",
      .kind = "classifier",
      .summary = "Support vector machine with hinge loss and a free intercept, one class against one.",
      .citation = "Cortes and Vapnik 1995, Machine Learning 20:273",
      .capabilities = {.supervised = true},
      .parameters =
          {
              Parameter::choice("kernel", {"linear"}, "The kernel."),
              Parameter::real("c", 1.0, "The cost of a margin error.").above(0),
              Parameter::real(
                  "tol", 1e-3,
                  "A linear fit stops at a duality gap of a tenth of this, relative to the objective.")
                  .inside(0, 1),
          },
      .make = construct<SupportVectorMachine>,
  };
}

}  // namespace seqsweep
