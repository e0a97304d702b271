#include "methods/stacked_model.hpp"

#include "methods/committee.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct StackedModel : Model {
  std::vector<ModelPointer> members;
  ModelPointer combiner;

  [[nodiscard]] Scores score(const Records& records) const override {
    std::vector<Scores> scores(members.size());
    for (std::size_t i = 0; i < members.size(); ++i) scores[i] = members[i]->score(records);
    return combiner->score(records.with_features(stack_scores(scores)));
  }

  void describe(const ColumnNames& input, Findings& findings) const override {
    describe_members(members, input, findings);
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, members, combiner);
  }
};

}  // namespace

FeatureMatrix stack_scores(const std::vector<Scores>& members) {
  const std::size_t width = members.front().classes == 2 ? 1 : members.front().classes;
  FeatureData features(Storage::reals, members.front().rows(), members.size() * width);
  for (std::size_t row = 0; row < features.rows; ++row) {
    std::size_t column = 0;
    for (const Scores& scores : members) {
      for (const double score : scores[row].last(width))
        features.put(row, column++, static_cast<float>(score));
    }
  }
  return FeatureMatrix(std::move(features));
}

ModelPointer stacked_model(std::vector<ModelPointer> members, ModelPointer combiner) {
  auto model = std::make_shared<StackedModel>();
  model->members = std::move(members);
  model->combiner = std::move(combiner);
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(StackedModel, "stacked")
