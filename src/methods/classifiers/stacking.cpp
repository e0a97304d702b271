#include "methods/committee.hpp"
#include "methods/out_of_fold.hpp"
#include "methods/stacked_model.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

class Stacking : public Classifier {
 public:
  explicit Stacking(const Parameters& parameters)
      : committee_(parameters),
        combiner_(make<Classifier>(parameters.at("final_estimator"))),
        folds_(parameters.count("cv")) {}

  [[nodiscard]] double cost(const Shape& shape) const override {
    const Shape scores{.rows = shape.rows,
                       .queries = shape.queries,
                       .columns = static_cast<double>(committee_.members().size()) * shape.classes,
                       .classes = shape.classes};
    return static_cast<double>(folds_) * committee_.cost(shape) + combiner_->cost(scores);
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
    std::vector<ModelPointer> members = committee_.fit(view, member_options);
    return stacked_model(std::move(members),
                         combiner_->fit(view.with_features(stack_scores(scores)), options.child("final")));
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
