#include <optional>

#include "methods/trees/forest_model.hpp"
#include "methods/trees/tree_grower.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/classifier.hpp"

namespace seqsweep {
namespace {

class Forest : public Classifier {
 public:
  explicit Forest(const Parameters& parameters)
      : Classifier(parameters),
        parameters_(parameters),
        trees_(parameters.count("n_estimators")),
        bootstrap_(parameters.flag("bootstrap")) {}

  [[nodiscard]] double cost(const Shape& shape) const override {
    return static_cast<double>(trees_) * tree_cost(parameters_, shape);
  }

 private:
  [[nodiscard]] std::vector<float> tree_weights(const TrainingView& view, Seed seed) const {
    if (!bootstrap_) return view.weights;
    std::vector<float> weights(view.size());
    Random random(seed);
    for (std::size_t draw = 0; draw < view.size(); ++draw) {
      const std::size_t row = random.below(view.size());
      weights[row] += view.weights[row];
    }
    return weights;
  }

  [[nodiscard]] ModelPointer fit_model(const TrainingView& view, const FitOptions& options) const override {
    TreeSettings settings(parameters_, view.size(), view.features().columns());
    settings.random_thresholds = parameters_.is("method", "extra_trees");
    // Each tree has its own random stream, so a smaller forest is the start of a larger one.
    const Value any_size = parameters_.table().without("n_estimators");
    const Digest family = options.has_siblings ? digest_of(any_size.to_toml(), view.fingerprint()) : Digest();
    std::optional<TreeGrower> grower;
    std::vector<std::shared_ptr<const Tree>> trees;
    for (std::size_t index = 0; index < trees_; ++index) {
      const Seed seed = options.seed.child(index);
      const auto grow = [&] {
        if (!grower) grower.emplace(view.features(), settings);
        return grower->grow({tree_weights(view, seed.child("rows")), view.labels, view.class_count}, seed);
      };
      trees.push_back(options.has_siblings ? cached(family.with(seed.value), grow)
                                           : std::make_shared<const Tree>(grow()));
    }
    return forest_model(std::move(trees));
  }

  Parameters parameters_;
  std::size_t trees_;
  bool bootstrap_;
};

Method forest_method(std::string name, std::string summary, std::string citation, bool bootstrap) {
  return {
      .name = std::move(name),
      .kind = "classifier",
      .summary = std::move(summary),
      .citation = std::move(citation),
      .capabilities = {.supervised = true, .probabilities = true},
      .parameters = tree_parameters(
          {Parameter::integer("n_estimators", 100, "Trees.").between(1, 100'000), criterion_parameter(),
           Parameter::flag("bootstrap", bootstrap, "Draw each tree's rows with replacement."),
           Classifier::class_weight_parameter()},
          "none", "sqrt"),
      .make = construct<Forest>,
  };
}

}  // namespace

Method random_forest_method() {
  return forest_method("random_forest",
                       "The mean of trees that choose each split among a few random columns.",
                       "Breiman 2001, Machine Learning 45:5", true);
}

Method extra_trees_method() {
  return forest_method(
      "extra_trees",
      "The mean of trees that choose each split among a few random columns, each with one random threshold.",
      "Geurts, Ernst and Wehenkel 2006, Machine Learning 63:3", false);
}

}  // namespace seqsweep
