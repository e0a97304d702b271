#include "analysis/friedman.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <cmath>
#include <numbers>

#include "analysis/statistics.hpp"

namespace seqsweep {
namespace {

/// The chance that `count` standard normal values span more than `range`. The trapezoid rule converges very
/// fast for so smooth an integrand.
double range_tail(double range, double count) {
  constexpr double kStep = 0.1;
  const auto below = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
  double sum = 0;
  for (int step = -80; step <= 80; ++step) {
    const double highest = range / 2 + step * kStep;
    const double some_far_below =
        -std::expm1((count - 1) * std::log1p(-below(highest - range) / below(highest)));
    sum += std::exp(-highest * highest / 2) * std::pow(below(highest), count - 1) * some_far_below;
  }
  return std::min(count * sum * kStep / std::sqrt(2 * std::numbers::pi), 1.0);
}

}  // namespace

Friedman::Friedman(const std::vector<std::vector<double>>& scores)
    : data_sets_(static_cast<double>(scores.size())),
      pipelines_(static_cast<double>(scores.front().size())),
      mean_ranks_(scores.front().size()) {
  const double middle = (pipelines_ + 1) / 2;
  double total_squares = 0;
  for (const std::vector<double>& row : scores) {
    const std::vector<double> ranks = mid_ranks(row);
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      mean_ranks_[i] += pipelines_ + 1 - ranks[i];
      total_squares += std::pow(ranks[i] - middle, 2);
    }
  }
  for (double& rank : mean_ranks_) {
    rank /= data_sets_;
    if (total_squares > 0) concordance_ += data_sets_ * std::pow(rank - middle, 2) / total_squares;
  }
}

double Friedman::p() const {
  const double degrees = pipelines_ - 1;
  return cdf(complement(boost::math::chi_squared(degrees), data_sets_ * degrees * concordance_));
}

double Friedman::nemenyi_p(double rank_difference) const {
  const double error = std::sqrt(pipelines_ * (pipelines_ + 1) / (12 * data_sets_));
  return range_tail(std::abs(rank_difference) / error, pipelines_);
}

double Friedman::critical_difference() const {
  double low = 0;
  double high = 10 * pipelines_;
  for (int halving = 0; halving < 50; ++halving) {
    const double middle = (low + high) / 2;
    (nemenyi_p(middle) > kSignificance ? low : high) = middle;
  }
  return high;
}

}  // namespace seqsweep
