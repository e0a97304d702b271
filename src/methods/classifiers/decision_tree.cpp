#include "methods/trees/forest_model.hpp"
#include "methods/trees/tree_grower.hpp"
#include "seqsweep/classifier.hpp"

namespace seqsweep {
namespace {

class DecisionTree : public Classifier {
 public:
  explicit DecisionTree(const Parameters& parameters) : Classifier(parameters), parameters_(parameters) {}

  [[nodiscard]] double cost(const Shape& shape) const override { return tree_cost(parameters_, shape); }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& view, const FitOptions& options) const override {
    TreeGrower grower(view.features(), TreeSettings(parameters_, view.size(), view.features().columns()));
    return forest_model({std::make_shared<const Tree>(
        grower.grow({view.weights, view.labels, view.class_count}, options.seed))});
  }

  Parameters parameters_;
};

}  // namespace

Method decision_tree_method() {
  return {
      .name = "decision_tree",
      .kind = "classifier",
      .summary =
          "One binary tree with exact thresholds, without pruning. Of equally good splits, the first is "
          "taken.",
      .citation = "Breiman, Friedman, Olshen and Stone 1984, Classification and Regression Trees",
      .capabilities = {.supervised = true, .probabilities = true},
      .parameters =
          tree_parameters({criterion_parameter(), Classifier::class_weight_parameter()}, "none", "none"),
      .make = construct<DecisionTree>,
  };
}

}  // namespace seqsweep
