#include "methods/svm/class_pairs.hpp"

#include <algorithm>

#include "methods/scores.hpp"

namespace seqsweep {

std::vector<ClassPair> class_pairs(const TrainingView& view, double c) {
  std::vector<ClassPair> pairs;
  for (std::uint32_t lower = 0; lower < view.class_count; ++lower) {
    for (std::uint32_t upper = lower + 1; upper < view.class_count; ++upper) {
      std::vector<float> sign_of(view.class_count);
      sign_of[lower] = static_cast<float>(-c);
      sign_of[upper] = static_cast<float>(c);
      const auto signed_cap = [&](std::size_t row) { return sign_of[view.labels[row]] * view.weights[row]; };
      ClassPair& pair = pairs.emplace_back();
      pair.rows = indices_where(view.size(), [&](std::size_t row) { return signed_cap(row) != 0; });
      pair.signed_caps.resize(pair.rows.size());
      std::ranges::transform(pair.rows, pair.signed_caps.begin(), signed_cap);
    }
  }
  return pairs;
}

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

}  // namespace seqsweep
