#include "methods/trees/forest_model.hpp"

#include "methods/scores.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct ForestModel : Model {
  std::vector<std::shared_ptr<const Tree>> trees;

  [[nodiscard]] Scores score(const Records& records) const override {
    Scores scores(records.size(), trees.front()->outputs);
    for (const auto& tree : trees) {
      auto sum = scores.values.begin();
      for (const std::uint32_t leaf : tree->find_leaves(records.features)) {
        for (const float share : tree->values(leaf)) *sum++ += share;
      }
    }
    normalize_rows(scores);
    return scores;
  }

  void serialize(auto& archive, unsigned /*version*/) { serialize_as<Model>(archive, *this, trees); }
};

}  // namespace

ModelPointer forest_model(std::vector<std::shared_ptr<const Tree>> trees) {
  auto model = std::make_shared<ForestModel>();
  model->trees = std::move(trees);
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(ForestModel, "forest")
