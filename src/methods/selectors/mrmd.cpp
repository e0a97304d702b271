#include "methods/class_moments.hpp"
#include "methods/selectors/ranking_selector.hpp"
#include "numeric/kernel_operands.hpp"
#include "numeric/pairwise.hpp"

namespace seqsweep {
namespace {

/// Pearson's correlation with the class; with more than two, the strongest with any one against the rest.
double relevance(const ClassMoments& moments, std::size_t column) {
  const double variance = (moments.within(column) + moments.between(column)) / moments.total_weight;
  double strongest = 0;
  for (const ClassMoments::Class& one : moments.classes) {
    const double rest = moments.total_weight - one.weight;
    if (variance > 0 && rest > 0)
      strongest = std::max(strongest, std::abs(one.means[column] - moments.mean(column)) *
                                          std::sqrt(one.weight / rest / variance));
  }
  return strongest;
}

std::vector<double> summed_distances(const FeatureMatrix& columns) {
  const PairwiseTable table(columns, Measure::squared_distance, columns.storage());
  const Indices all = all_indices(columns.rows());
  std::vector<double> sums(all.size());
  std::vector<float> squares(kQueryBatch * table.stride());
  for_each_batch(all, kQueryBatch, [&](std::size_t first, IndexSpan batch) {
    table.measure(columns, batch, squares.data(), table.stride(), first);
    for (const std::size_t one : batch) {
      for (std::size_t other = one + 1; other < all.size(); ++other) {
        const double distance = std::sqrt(std::max(squares[(one - first) * table.stride() + other], 0.0F));
        sums[one] += distance;
        sums[other] += distance;
      }
    }
  });
  return sums;
}

struct Mrmd : RankingSelector {
  using RankingSelector::RankingSelector;

  [[nodiscard]] double cost(const Shape& shape) const override {
    return 3e-11 * shape.cells() * shape.columns;
  }

  [[nodiscard]] Indices rank(const TrainingView& view, Seed /*seed*/) const override {
    const ClassMoments moments(view);
    std::vector<double> scores = summed_distances(transposed(view.features()));
    std::vector<double> relevances(scores.size());
    for (std::size_t column = 0; column < scores.size(); ++column)
      relevances[column] = relevance(moments, column);
    const auto largest = [](const std::vector<double>& values) {
      return std::reduce(values.begin(), values.end(), 1e-300, std::ranges::max);
    };
    std::ranges::transform(
        scores, relevances, scores.begin(),
        [farthest = largest(scores), strongest = largest(relevances)](double distance, double strength) {
          return distance / farthest + strength / strongest;
        });
    return by_score(std::move(scores));
  }
};

}  // namespace

Method mrmd_method() {
  return {
      .name = "mrmd",
      .kind = "selector",
      .summary =
          "Ranks by the correlation with the class plus the mean Euclidean distance to the other columns, "
          "each as a share of its largest value.",
      .citation = "Zou, Zeng, Cao and Ji 2016, Neurocomputing 173:346",
      .capabilities = {.supervised = true},
      .parameters = RankingSelector::with_keep(),
      .make = construct<Mrmd>,
  };
}

}  // namespace seqsweep
