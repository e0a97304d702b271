#include "analysis/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

#include "seqsweep/indices.hpp"

namespace seqsweep {
namespace {

struct SignedRanks {
  std::vector<std::size_t> doubled;  // Twice each rank, which is whole even for a tie.
  std::size_t doubled_positive_sum = 0;
  double sum_of_squares = 0;
};

SignedRanks rank_differences(std::span<const double> differences) {
  std::vector<double> nonzero(differences.begin(), differences.end());
  std::erase(nonzero, 0.0);
  std::vector<double> sizes(nonzero.size());
  std::ranges::transform(nonzero, sizes.begin(), [](double value) { return std::abs(value); });
  SignedRanks ranks;
  for (const double rank : mid_ranks(sizes)) {
    const auto doubled = static_cast<std::size_t>(2 * rank);
    if (nonzero[ranks.doubled.size()] > 0) ranks.doubled_positive_sum += doubled;
    ranks.doubled.push_back(doubled);
    ranks.sum_of_squares += rank * rank;
  }
  return ranks;
}

Tails exact_tails(const SignedRanks& ranks) {
  std::vector<double> chances{1};
  for (const std::size_t rank : ranks.doubled) {
    chances.resize(chances.size() + rank);
    for (std::size_t sum = chances.size(); sum-- > 0;)
      chances[sum] = (chances[sum] + (sum >= rank ? chances[sum - rank] : 0)) / 2;
  }
  const auto observed = chances.begin() + static_cast<std::ptrdiff_t>(ranks.doubled_positive_sum);
  return {std::accumulate(chances.begin(), observed + 1, 0.0), std::accumulate(observed, chances.end(), 0.0)};
}

Tails normal_tails(const SignedRanks& ranks) {
  const auto n = static_cast<double>(ranks.doubled.size());
  if (n == 0) return {kNoValue, kNoValue};
  return standardized_tails(static_cast<double>(ranks.doubled_positive_sum) / 2 - n * (n + 1) / 4,
                            std::sqrt(ranks.sum_of_squares) / 2);
}

}  // namespace

double Tails::p(Alternative alternative) const {
  if (alternative == Alternative::two_sided) return std::min(2 * std::min(lower, upper), 1.0);
  return alternative == Alternative::greater ? upper : lower;
}

Tails standardized_tails(double estimate, double standard_error, double degrees) {
  if (estimate == 0 && standard_error == 0) return {1, 1};
  const double z = estimate / standard_error;
  if (degrees == 0 || !std::isfinite(z))
    return {std::erfc(-z / std::numbers::sqrt2) / 2, std::erfc(z / std::numbers::sqrt2) / 2};
  const boost::math::students_t distribution(degrees);
  return {cdf(distribution, z), cdf(distribution, -z)};
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double variance_of(std::span<const double> values) {
  if (values.size() < 2) return kNoValue;
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares / static_cast<double>(values.size() - 1);
}

double quantile_of(std::vector<double> values, double share) {
  if (values.empty()) return kNoValue;
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::ranges::nth_element(values, below);
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), place - std::floor(place));
}

std::vector<double> mid_ranks(std::span<const double> values) {
  Indices order = all_indices(values.size());
  std::ranges::sort(order, {}, [&](std::size_t i) { return values[i]; });
  std::vector<double> ranks(values.size());
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    while (++end < order.size() && values[order[end]] == values[order[begin]]) {
    }
    for (std::size_t i = begin; i < end; ++i) ranks[order[i]] = static_cast<double>(begin + end + 1) / 2;
  }
  return ranks;
}

double wilcoxon_p(std::span<const double> differences, Alternative alternative) {
  if (std::isnan(mean_of(differences))) return kNoValue;
  const SignedRanks ranks = rank_differences(differences);
  // Ties lower the sum of squares, and so does a dropped zero.
  const auto n = static_cast<double>(differences.size());
  const bool is_plain = ranks.sum_of_squares == n * (n + 1) * (2 * n + 1) / 6;
  return (n <= (is_plain ? 50 : 13) ? exact_tails(ranks) : normal_tails(ranks)).p(alternative);
}

double rank_biserial(std::span<const double> differences) {
  if (std::isnan(mean_of(differences))) return kNoValue;
  const SignedRanks ranks = rank_differences(differences);
  const auto n = static_cast<double>(ranks.doubled.size());
  return n > 0 ? 2 * static_cast<double>(ranks.doubled_positive_sum) / (n * (n + 1)) - 1 : 0;
}

std::vector<double> holm_adjusted(std::span<const double> p_values) {
  Indices order = indices_where(p_values.size(), [&](std::size_t i) { return !std::isnan(p_values[i]); });
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  std::vector<double> adjusted(p_values.begin(), p_values.end());
  double highest = 0;
  for (std::size_t place = 0; place < order.size(); ++place) {
    highest = std::max(highest, static_cast<double>(order.size() - place) * p_values[order[place]]);
    adjusted[order[place]] = std::min(highest, 1.0);
  }
  return adjusted;
}

MeanEstimate estimate_mean(std::span<const double> values, double test_to_training) {
  const auto n = static_cast<double>(values.size());
  const double mean = mean_of(values);
  if (values.size() < 2) return {mean};
  const double sd = std::sqrt(variance_of(values));
  const double error = sd * std::sqrt(1 / n + test_to_training);
  const double reach = quantile(boost::math::students_t(n - 1), 1 - kSignificance / 2) * error;
  return {mean, sd, mean - reach, mean + reach, error};
}

}  // namespace seqsweep
