#include <unordered_set>

#include "methods/selectors/ranking_selector.hpp"
#include "methods/trees/boosted_model.hpp"
#include "seqsweep/classifier.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

class BoostingSelector : public RankingSelector {
 public:
  explicit BoostingSelector(const Parameters& parameters)
      : RankingSelector(parameters), booster_(make<Classifier>(parameters.table().without("keep"))) {}

  [[nodiscard]] double cost(const Shape& shape) const override { return booster_->cost(shape); }

  [[nodiscard]] Indices rank(const TrainingView& view, Seed seed) const override {
    const ModelPointer fitted = booster_->fit(without_absent_classes(view), {seed});
    const auto* model = dynamic_cast<const BoostedModel*>(fitted.get());
    Indices used;
    std::unordered_set<std::uint32_t> seen;
    for (const BoostedModel::Round& round :
         model != nullptr ? std::span(model->rounds) : std::span<const BoostedModel::Round>()) {
      const Tree::Node& stump = round.tree.nodes.front();
      if (stump.child != 0 && seen.insert(stump.column).second) used.push_back(stump.column);
    }
    // Where nothing can be split, no column is better than another.
    return used.empty() ? all_indices(view.features().columns()) : used;
  }

 private:
  /// So that the booster's own model comes back, and not one that is wrapped to add the others.
  static TrainingView without_absent_classes(TrainingView view) {
    const std::vector<double> weights = view.class_weights();
    const Indices present =
        indices_where(weights.size(), [&](std::size_t label) { return weights[label] > 0; });
    for (std::uint32_t& label : view.labels)
      label = std::ranges::lower_bound(present, label) - present.begin();
    view.class_count = present.size();
    return view;
  }

  ClassifierPointer booster_;
};

}  // namespace

Method adaboost_selector_method() {
  return {
      .name = "adaboost",
      .kind = "selector",
      .summary = "The columns that AdaBoost's stumps split on, in the order of their first use.",
      .citation = "Khan et al. 2020, doi:10.3389/fgene.2020.539227",
      .capabilities = {.supervised = true},
      .parameters = RankingSelector::with_keep(
          {Parameter::integer("n_estimators", 500, "Rounds at most.").between(1, 100'000),
           Parameter::real("learning_rate", 1.0, "Scales each round's effect on the weights.").above(0),
           Parameter::choice("algorithm", {"samme.r", "samme"}, "As for the classifier.")}),
      .make = construct<BoostingSelector>,
  };
}

}  // namespace seqsweep
