#include <algorithm>
#include <cmath>

#include "methods/solvers/cross_entropy.hpp"
#include "methods/trees/boosted_model.hpp"
#include "methods/trees/tree_grower.hpp"
#include "numeric/products.hpp"
#include "seqsweep/classifier.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

class GradientBoosting : public Classifier {
 public:
  explicit GradientBoosting(const Parameters& parameters)
      : parameters_(parameters),
        start_(make<Classifier>(parameters.at("init"))),
        rate_(parameters.real("learning_rate")),
        subsample_(parameters.real("subsample")) {}

  [[nodiscard]] double cost(const Shape& shape) const override {
    const double trees = parameters_.real("n_estimators") * (shape.classes > 2 ? shape.classes : 1);
    return start_->cost(shape) + trees * tree_cost(parameters_, shape);
  }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& view, const FitOptions& options) const override {
    auto model = std::make_shared<BoostedModel>();
    FitOptions start_options = options.child("init");
    start_options.probabilities = true;
    model->start = start_->fit(view, start_options);

    CrossEntropy loss(view);
    const std::size_t first_class = view.class_count - loss.outputs();
    const Scores logits = model->start_logits(view.records);
    for (std::size_t output = 0; output < loss.outputs(); ++output) {
      for (std::size_t row = 0; row < view.size(); ++row) {
        loss.logits(output)[row] = static_cast<float>(logits[row][first_class + output] - logits[row][0]);
      }
    }

    TreeGrower grower(view.features(), TreeSettings(parameters_, view.size(), view.features().columns()));
    const std::span<float> weights(loss.weights(), view.size());
    for (std::size_t round = 0, rounds = parameters_.count("n_estimators"); round < rounds; ++round) {
      if (subsample_ < 1) draw_rows(view, options.seed.child("rows", round), weights);
      model->losses.push_back(loss.evaluate() / total_of(weights));
      for (std::size_t output = 0; output < loss.outputs(); ++output) {
        const std::span<const float> gradient(loss.gradient(output), view.size());
        Tree tree =
            grower.grow({.weights = weights, .weighted_values = gradient}, options.seed.child(round, output));
        take_newton_steps(grower.leaf_rows(), gradient, weights, view.class_count, tree);
        add_to_logits(tree, grower, view, loss.logits(output));
        model->rounds.push_back({std::move(tree), static_cast<std::uint32_t>(first_class + output)});
      }
    }
    return model;
  }

  void draw_rows(const TrainingView& view, Seed seed, std::span<float> weights) const {
    Indices rows = indices_where(view.size(), [&](std::size_t row) { return view.weights[row] > 0; });
    Random(seed).shuffle(rows);
    rows.resize(
        std::max<std::size_t>(static_cast<std::size_t>(subsample_ * static_cast<double>(rows.size())), 1));
    std::ranges::fill(weights, 0.0F);
    for (const std::uint32_t row : rows) weights[row] = view.weights[row];
  }

  void take_newton_steps(const std::vector<IndexSpan>& leaves, std::span<const float> gradient,
                         std::span<const float> weights, std::size_t classes, Tree& tree) const {
    const double damping = classes == 2 ? 1 : 1 - 1 / static_cast<double>(classes);
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      double slope = 0;
      double curvature = 0;
      for (const std::uint32_t row : leaves[leaf]) {
        // A gradient's size is the weight times p or 1 - p, so p (1 - p) follows from it.
        const float size = std::abs(gradient[row]);
        slope += gradient[row];
        curvature += size * (1 - size / weights[row]);
      }
      tree.leaf_values[leaf] =
          curvature > 1e-30 ? static_cast<float>(-rate_ * damping * slope / curvature) : 0;
    }
  }

  void add_to_logits(const Tree& tree, const TreeGrower& grower, const TrainingView& view,
                     float* logits) const {
    if (subsample_ < 1) {
      for (const std::uint32_t leaf : tree.find_leaves(view.features())) *logits++ += tree.leaf_values[leaf];
      return;
    }
    for (std::size_t leaf = 0; leaf < tree.leaf_values.size(); ++leaf) {
      const float value = tree.leaf_values[leaf];
      for (const std::uint32_t row : grower.leaf_rows()[leaf]) logits[row] += value;
    }
  }

  Parameters parameters_;
  ClassifierPointer start_;
  double rate_;
  double subsample_;
};

}  // namespace

Method gradient_boosting_method() {
  return {
      .name = "gradient_boosting",
      .kind = "classifier",
      .version = 2,
      .summary =
          "Regression trees with exact thresholds, each fitted to the gradient of the log loss so far.",
      .citation = "Friedman 2001, Annals of Statistics 29:1189",
      .capabilities = {.supervised = true, .probabilities = true},
      .parameters = tree_parameters(
          {Parameter::integer("n_estimators", 100, "Rounds.").between(1, 100'000),
           Parameter::real("learning_rate", 0.1, "Scales each tree.").above(0),
           Parameter::real("subsample", 1.0, "The share of the rows drawn for each round.").between(0.001, 1),
           Parameter::part("init", "classifier", "majority", "Boosting starts from its probabilities.")},
          3, "none"),
      .make = construct<GradientBoosting>,
  };
}

}  // namespace seqsweep
