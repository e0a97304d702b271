#include "analysis/record_tests.hpp"

#include <array>
#include <boost/math/distributions/binomial.hpp>
#include <cmath>

namespace seqsweep {
namespace {

/// The values of the other records, and those of the positive ones.
std::array<std::vector<double>, 2> by_side(std::span<const double> values, IndexSpan labels,
                                           std::uint32_t positive) {
  std::array<std::vector<double>, 2> sides;
  for (std::size_t i = 0; i < values.size(); ++i) sides[labels[i] == positive ? 1 : 0].push_back(values[i]);
  return sides;
}

}  // namespace

Tails mcnemar_tails(double only_a, double only_b) {
  const boost::math::binomial coin(only_a + only_b, 0.5);
  return {cdf(coin, only_a), cdf(coin, only_b)};
}

std::vector<double> placements(std::span<const double> scores, IndexSpan labels, std::uint32_t positive) {
  const auto sides = by_side(scores, labels, positive);
  const std::array own_ranks{mid_ranks(sides[0]), mid_ranks(sides[1])};
  std::vector<double> shares = mid_ranks(scores);
  std::array<std::size_t, 2> next{};
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const std::size_t side = labels[i] == positive ? 1 : 0;
    const double below =
        (shares[i] - own_ranks[side][next[side]++]) / static_cast<double>(sides[1 - side].size());
    shares[i] = side == 1 ? below : 1 - below;
  }
  return shares;
}

Tails delong_tails(std::span<const double> differences, IndexSpan labels, std::uint32_t positive) {
  const auto sides = by_side(differences, labels, positive);
  double variance = 0;
  for (const std::vector<double>& side : sides)
    variance += variance_of(side) / static_cast<double>(side.size());
  return standardized_tails(mean_of(sides[1]), std::sqrt(variance));
}

}  // namespace seqsweep
