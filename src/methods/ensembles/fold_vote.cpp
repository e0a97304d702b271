#include "methods/scores.hpp"
#include "seqsweep/ensemble.hpp"
#include "seqsweep/splitter.hpp"

namespace seqsweep {
namespace {

class FoldVote : public Ensemble {
 public:
  explicit FoldVote(const Parameters& parameters)
      : members_(parameters.is("members", "auto") ? 0 : parameters.count("members")),
        on_one_part_(parameters.is("train_on", "part")) {}

  [[nodiscard]] std::size_t members(std::size_t outer_folds) const override {
    if (members_ > 0) return members_;
    return outer_folds > 0 ? std::max<std::size_t>(outer_folds - 1, 2) : 9;
  }

  [[nodiscard]] double member_share(std::size_t outer_folds) const override {
    const double part = 1.0 / static_cast<double>(members(outer_folds));
    return on_one_part_ ? part : 1 - part;
  }

  [[nodiscard]] std::vector<Indices> member_rows(const TrainingView& view, std::size_t outer_folds,
                                                 Seed seed) const override {
    std::vector<Indices> rows;
    for (Split& split : fold_splits(view, members(outer_folds), seed)) {
      rows.push_back(std::move(on_one_part_ ? split.held_out : split.kept));
    }
    return rows;
  }

  [[nodiscard]] Prediction combine(std::span<const Prediction> members) const override {
    const auto count = static_cast<double>(members.size());
    Scores votes(members.front().classes.size(), members.front().scores.classes);
    std::vector<double> mean_scores(votes.values.size());
    for (const Prediction& member : members) {
      for (std::size_t row = 0; row < member.classes.size(); ++row) ++votes[row][member.classes[row]];
      for (std::size_t i = 0; i < mean_scores.size(); ++i) mean_scores[i] += member.scores.values[i] / count;
    }
    for (std::size_t i = 0; i < mean_scores.size(); ++i) {
      votes.values[i] = votes_then_confidence(votes.values[i], mean_scores[i]);
    }
    return Prediction::from(std::move(votes));
  }

 private:
  std::size_t members_;
  bool on_one_part_;
};

}  // namespace

Method fold_vote_method() {
  return {
      .name = "fold_vote",
      .kind = "ensemble",
      .summary =
          "Cuts the training rows into parts, fits the pipeline once for each, and takes a majority vote. A "
          "score is the number of votes, plus under a third of one for the members' mean score.",
      .citation = "Hamouda and Tarek 2024, doi:10.1371/journal.pone.0310698",
      .capabilities = {.supervised = true},
      .parameters =
          {
              Parameter::integer("members", "auto",
                                 "`auto` is one fewer than the evaluation's folds, else 9.")
                  .between(2, 1000)
                  .or_words({"auto"}),
              Parameter::choice(
                  "train_on", {"rest", "part"},
                  "A member leaves its part out, as in the authors' program, or is fitted on it alone, as in "
                  "the paper's Algorithm 1."),
          },
      .make = construct<FoldVote>,
  };
}

}  // namespace seqsweep
