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
  double tie_term = 0;
};

SignedRanks rank_differences(std::span<const double> differences) {
  std::vector<double> sorted(differences.begin(), differences.end());
  std::erase(sorted, 0.0);
  std::ranges::sort(sorted, {}, [](double value) { return std::abs(value); });
  SignedRanks ranks;
  for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    while (end < sorted.size() && std::abs(sorted[end]) == std::abs(sorted[begin])) ++end;
    for (std::size_t i = begin; i < end; ++i) {
      ranks.doubled.push_back(begin + end + 1);
      if (sorted[i] > 0) ranks.doubled_positive_sum += begin + end + 1;
    }
    ranks.tie_term += std::pow(end - begin, 3) - static_cast<double>(end - begin);
  }
  return ranks;
}

/// The chances of a sum of positive ranks at most, and at least, the one observed.
struct Tails {
  double lower;
  double upper;
};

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
  const double spread = std::sqrt((n * (n + 1) * (2 * n + 1) - ranks.tie_term / 2) / 24);
  const double z = (static_cast<double>(ranks.doubled_positive_sum) / 2 - n * (n + 1) / 4) / spread;
  return {std::erfc(-z / std::numbers::sqrt2) / 2, std::erfc(z / std::numbers::sqrt2) / 2};
}

}  // namespace

double wilcoxon_p(std::span<const double> differences, Alternative alternative) {
  if (differences.empty() || std::ranges::any_of(differences, [](double value) { return std::isnan(value); }))
    return std::nan("");
  const SignedRanks ranks = rank_differences(differences);
  const bool is_plain = ranks.tie_term == 0 && ranks.doubled.size() == differences.size();
  const Tails tails = differences.size() <= (is_plain ? 50 : 13) ? exact_tails(ranks) : normal_tails(ranks);
  if (alternative == Alternative::two_sided) return std::min(2 * std::min(tails.lower, tails.upper), 1.0);
  return alternative == Alternative::greater ? tails.upper : tails.lower;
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
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / n;
  if (values.size() < 2) return {mean, std::nan(""), std::nan(""), std::nan("")};
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double sd = std::sqrt(squares / (n - 1));
  const double reach =
      quantile(boost::math::students_t(n - 1), 0.975) * sd * std::sqrt(1 / n + test_to_training);
  return {mean, sd, mean - reach, mean + reach};
}

}  // namespace seqsweep
