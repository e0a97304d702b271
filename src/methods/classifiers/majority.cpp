#include "methods/scores.hpp"
#include "seqsweep/classifier.hpp"

namespace seqsweep {
namespace {

class Majority : public Classifier {
 public:
  explicit Majority(const Parameters& /*parameters*/) {}

  [[nodiscard]] double cost(const Shape& shape) const override { return 1e-8 * shape.rows; }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& view,
                                       const FitOptions& /*options*/) const override {
    Scores shares(1, view.class_count);
    shares.values = view.class_weights();
    normalize_rows(shares);
    return constant_model(std::move(shares.values));
  }
};

}  // namespace

Method majority_method() {
  return {
      .name = "majority",
      .kind = "classifier",
      .summary = "Always the largest class of the training rows. Its scores are the classes' shares.",
      .capabilities = {.supervised = true, .probabilities = true},
      .make = construct<Majority>,
  };
}

}  // namespace seqsweep
