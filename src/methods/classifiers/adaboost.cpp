#include <algorithm>
#include <cmath>

#include "methods/scores.hpp"
#include "methods/trees/boosted_model.hpp"
#include "methods/trees/tree_grower.hpp"
#include "numeric/products.hpp"
#include "seqsweep/classifier.hpp"

namespace seqsweep {
namespace {

/// Each round turns a tree's class shares into its contribution to the logits, and reweights the rows.
class Booster {
 public:
  Booster(const TrainingView& view, const TreeSettings& settings, double rate)
      : view_(view),
        classes_(static_cast<double>(view.class_count)),
        rate_(rate),
        grower_(view.features(), settings),
        weights_(view.weights) {}

  /// SAMME: a leaf votes for its best class. False when boosting must end.
  bool add_discrete_round(Seed seed, BoostedModel& model) {
    Tree tree = grow(seed);
    Indices winners;
    double wrong = 0;
    for (const IndexSpan rows : grower_.leaf_rows()) {
      const std::span<const float> shares = tree.values(winners.size());
      const auto winner = winners.emplace_back(std::ranges::max_element(shares) - shares.begin());
      for (const std::uint32_t row : rows)
        wrong += weights_[row] * static_cast<float>(view_.labels[row] != winner);
    }
    const double error = wrong / total_of(weights_);
    if (error >= 1 - 1 / classes_) return false;
    const double say = error > 0 ? rate_ * std::log((1 - error) / error * (classes_ - 1)) : 1;
    std::ranges::fill(tree.leaf_values, 0.0F);
    for (std::size_t leaf = 0; leaf < winners.size(); ++leaf)
      tree.leaf_values[leaf * tree.outputs + winners[leaf]] = static_cast<float>(say);
    total_say_ += say;
    reweight(tree, -1);
    model.rounds.push_back({std::move(tree)});
    return error > 0;
  }

  /// SAMME.R: a leaf adds its centred log-probabilities. False when boosting must end.
  bool add_real_round(Seed seed, BoostedModel& model) {
    Tree tree = grow(seed);
    const bool is_perfect =
        std::ranges::all_of(tree.leaf_values, [](float share) { return share == 0 || share == 1; });
    for (auto leaf = tree.leaf_values.begin(); leaf != tree.leaf_values.end();
         leaf += static_cast<std::ptrdiff_t>(tree.outputs)) {
      const std::span<float> values(leaf, tree.outputs);
      for (float& share : values)
        share = static_cast<float>(std::log(std::max<double>(share, std::numeric_limits<double>::epsilon())));
      const auto mean = static_cast<float>(std::accumulate(values.begin(), values.end(), 0.0) / classes_);
      for (float& value : values) value -= mean;
    }
    reweight(tree, -rate_);
    model.rounds.push_back({std::move(tree)});
    return !is_perfect;
  }

  /// scikit-learn averages the rounds, which changes the probabilities but not the classes.
  void average(BoostedModel& model, bool is_real) const {
    const double factor = is_real ? 1 / static_cast<double>(model.rounds.size())
                                  : classes_ / (classes_ - 1) / (classes_ - 1) / total_say_;
    for (BoostedModel::Round& round : model.rounds) {
      for (float& value : round.tree.leaf_values) value = static_cast<float>(value * factor);
    }
  }

 private:
  Tree grow(Seed seed) { return grower_.grow({weights_, view_.labels, view_.class_count}, seed); }

  /// Multiplies each weight by exp(power * the leaf's value for the row's class), and brings their mean to
  /// one.
  void reweight(const Tree& tree, double power) {
    std::vector<double> factors(tree.leaf_values.begin(), tree.leaf_values.end());
    for (double& factor : factors) factor = std::exp(std::clamp(power * factor, -300.0, 300.0));
    const auto for_each_row = [&](auto use) {
      const double* factor_of = factors.data();
      for (const IndexSpan rows : grower_.leaf_rows()) {
        for (const std::uint32_t row : rows) use(weights_[row], weights_[row] * factor_of[view_.labels[row]]);
        factor_of += tree.outputs;
      }
    };
    double total = 0;
    for_each_row([&](float /*weight*/, double raised) { total += raised; });
    const double scale = static_cast<double>(weights_.size()) / total;
    // A floor, so that no row drops out for good.
    for_each_row(
        [&](float& weight, double raised) { weight = static_cast<float>(std::max(raised * scale, 1e-15)); });
  }

  const TrainingView& view_;
  double classes_;
  double rate_;
  TreeGrower grower_;
  std::vector<float> weights_;
  double total_say_ = 0;
};

class AdaBoost : public Classifier {
 public:
  explicit AdaBoost(Parameters parameters) : parameters_(std::move(parameters)) {}

  [[nodiscard]] double cost(const Shape& shape) const override {
    return parameters_.real("n_estimators") * tree_cost(parameters_, shape);
  }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& view, const FitOptions& options) const override {
    const bool is_real = parameters_.is("algorithm", "samme.r");
    TreeSettings settings(parameters_, view.size(), view.features().columns());
    settings.in_sequence = true;
    Booster booster(view, settings, parameters_.real("learning_rate"));
    auto model = std::make_shared<BoostedModel>();
    model->start = constant_model(std::vector(view.class_count, 0.5));
    for (std::size_t round = 0; round < parameters_.count("n_estimators"); ++round) {
      const Seed seed = options.seed.child(round);
      if (!(is_real ? booster.add_real_round(seed, *model) : booster.add_discrete_round(seed, *model))) break;
    }
    booster.average(*model, is_real);
    return model;
  }

  Parameters parameters_;
};

}  // namespace

Method adaboost_method() {
  return {
      .name = "adaboost",
      .kind = "classifier",
      .summary = "Small trees, each fitted with more weight on the rows that the earlier ones got wrong.",
      .citation = "Zhu, Zou, Rosset and Hastie 2009, Statistics and Its Interface 2:349",
      .capabilities = {.supervised = true, .probabilities = true},
      .parameters = tree_parameters(
          {Parameter::integer("n_estimators", 50, "Rounds at most.").between(1, 100'000),
           Parameter::real("learning_rate", 1.0, "Scales each round's effect on the weights.").above(0),
           Parameter::choice("algorithm", {"samme", "samme.r"},
                             "Trees vote, or add their log-probabilities."),
           criterion_parameter()},
          1, "none"),
      .make = construct<AdaBoost>,
  };
}

}  // namespace seqsweep
