#include "methods/svm/pairwise_model.hpp"

#include <algorithm>

#include "methods/scores.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct CoupledModel : Model {
  ModelPointer machine;

  // Price, Knerr, Personnaz and Dreyfus 1994, with a pair's log-odds taken as twice its margin.
  [[nodiscard]] Scores score(const Records& records) const override {
    constexpr double kSlope = 2;
    const auto& pairwise = dynamic_cast<const PairwiseModel&>(*machine);
    const Scores margins = pairwise.margins(records);
    Scores scores(records.size(), pairwise.class_count);
    for (std::size_t row = 0; row < records.size(); ++row) {
      auto margin = margins[row].begin();
      for (std::size_t lower = 0; lower < scores.classes; ++lower) {
        for (std::size_t upper = lower + 1; upper < scores.classes; ++upper, ++margin) {
          const double odds = std::exp(std::clamp(kSlope * *margin, -500.0, 500.0));
          scores[row][lower] += odds;
          scores[row][upper] += 1 / odds;
        }
      }
    }
    for (double& odds_against : scores.values) odds_against = -std::log(odds_against) / kSlope;
    return scores;
  }

  void serialize(auto& archive, unsigned /*version*/) { serialize_as<Model>(archive, *this, machine); }
};

}  // namespace

Scores vote_by_margins(const Scores& margins, std::size_t class_count) {
  Scores scores(margins.rows(), class_count);
  std::vector<double> votes(class_count);
  for (std::size_t row = 0, rows = margins.rows(); row < rows; ++row) {
    const std::span<double> sums = scores[row];
    std::ranges::fill(votes, 0.0);
    auto margin = margins[row].begin();
    for (std::size_t lower = 0; lower < class_count; ++lower) {
      for (std::size_t upper = lower + 1; upper < class_count; ++upper, ++margin) {
        const auto upper_wins = static_cast<double>(*margin > 0);
        votes[upper] += upper_wins;
        votes[lower] += 1 - upper_wins;
        sums[upper] += *margin;
        sums[lower] -= *margin;
      }
    }
    if (class_count > 2) std::ranges::transform(votes, sums, sums.begin(), votes_then_confidence);
  }
  return scores;
}

ModelPointer with_coupled_margins(ModelPointer pairwise_model) {
  auto model = std::make_shared<CoupledModel>();
  model->machine = std::move(pairwise_model);
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(CoupledModel, "coupled")
