#include "methods/committee.hpp"
#include "methods/out_of_fold.hpp"
#include "seqsweep/registry.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

/// The members' scores side by side. Of two classes, the second's score says it all.
FeatureMatrix as_features(const std::vector<Scores>& members) {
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

struct StackedModel : Model {
  std::vector<ModelPointer> members;
  ModelPointer combiner;

  [[nodiscard]] Scores score(const Records& records) const override {
    std::vector<Scores> scores(members.size());
    for (std::size_t i = 0; i < members.size(); ++i) scores[i] = members[i]->score(records);
    return combiner->score(records.with_features(as_features(scores)));
  }

  void describe(const ColumnNames& input, Findings& findings) const override {
    describe_members(members, input, findings);
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, members, combiner);
  }
};

class Stacking : public Classifier {
 public:
  explicit Stacking(const Parameters& parameters)
      : committee_(parameters),
        combiner_(make<Classifier>(parameters.at("final_estimator"))),
        folds_(parameters.count("cv")) {}

  [[nodiscard]] double cost(const Shape& shape) const override {
    return static_cast<double>(folds_) * committee_.cost(shape);
  }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& view, const FitOptions& options) const override {
    FitOptions member_options = options.child("members");
    member_options.probabilities = false;
    std::vector<Scores> scores;
    for (const ClassifierPointer& member : committee_.members()) {
      // One seed gives all members the same folds.
      scores.push_back(out_of_fold_scores(view, folds_, member_options.child("folds"),
                                          [&](const TrainingView& part, const FitOptions& part_options) {
                                            return member->fit(part, part_options.child(scores.size()));
                                          }));
    }
    auto model = std::make_shared<StackedModel>();
    model->members = committee_.fit(view, member_options);
    model->combiner = combiner_->fit(view.with_features(as_features(scores)), options.child("final"));
    return model;
  }

  Committee committee_;
  ClassifierPointer combiner_;
  std::size_t folds_;
};

}  // namespace

Method stacking_method() {
  return {
      .name = "stacking",
      .kind = "classifier",
      .summary = "A classifier fitted on the out-of-fold scores of several others.",
      .citation = "Wolpert 1992, Neural Networks 5:241",
      .capabilities = {.supervised = true},
      .parameters =
          {
              Committee::parameter(),
              Parameter::part("final_estimator", "classifier", "logistic", "Combines the scores."),
              Parameter::integer("cv", 5, "Inner folds.").between(2, 1000),
          },
      .make = construct<Stacking>,
  };
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(StackedModel, "stacked")
