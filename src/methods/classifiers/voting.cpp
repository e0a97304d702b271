#include "methods/committee.hpp"
#include "methods/scores.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct VotingModel : Model {
  std::vector<ModelPointer> members;
  std::vector<double> weights;
  bool is_soft = false;

  [[nodiscard]] Scores score(const Records& records) const override {
    Scores sums;
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Prediction prediction = members[i]->predict(records);
      if (i == 0) sums = Scores(records.size(), prediction.scores.classes);
      if (is_soft) {
        for (std::size_t cell = 0; cell < sums.values.size(); ++cell)
          sums.values[cell] += weights[i] * prediction.scores.values[cell];
      } else {
        for (std::size_t row = 0; row < records.size(); ++row)
          sums[row][prediction.classes[row]] += weights[i];
      }
    }
    normalize_rows(sums);
    return sums;
  }

  void describe(const ColumnNames& input, Findings& findings) const override {
    describe_members(members, input, findings);
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, members, weights, is_soft);
  }
};

class Voting : public Classifier {
 public:
  explicit Voting(const Parameters& parameters)
      : committee_(parameters),
        weights_(parameters.reals("weights")),
        is_soft_(parameters.is("voting", "soft")) {
    const std::size_t members = committee_.members().size();
    if (weights_.empty()) weights_.assign(members, 1);
    if (weights_.size() != members)
      throw parameters.at("weights").error("'weights' has {} numbers for {} estimators.", weights_.size(),
                                           members);
  }

  [[nodiscard]] double cost(const Shape& shape) const override { return committee_.cost(shape); }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& view, const FitOptions& options) const override {
    FitOptions member_options = options;
    member_options.probabilities = is_soft_;
    auto model = std::make_shared<VotingModel>();
    model->members = committee_.fit(view, member_options);
    model->weights = weights_;
    model->is_soft = is_soft_;
    return model;
  }

  Committee committee_;
  std::vector<double> weights_;
  bool is_soft_;
};

}  // namespace

Method voting_method() {
  return {
      .name = "voting",
      .kind = "classifier",
      .summary =
          "Several classifiers fitted on the same rows. The scores are shares of the vote; a tie goes to the "
          "first class.",
      .capabilities = {.supervised = true, .probabilities = true},
      .parameters =
          {
              Committee::parameter(),
              Parameter::choice("voting", {"hard", "soft"},
                                "Count the members' classes, or average their probabilities."),
              Parameter::real("weights", Value::list(), "One for each member. The default is equal ones.")
                  .above(0)
                  .list(),
          },
      .make = construct<Voting>,
  };
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(VotingModel, "voting")
