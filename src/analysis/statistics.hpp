#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace seqsweep {

enum class Alternative : std::uint8_t { two_sided, greater, less };

inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kSignificance = 0.05;

/// The chances of a statistic at most, and at least, the one observed.
struct Tails {
  double lower;
  double upper;

  [[nodiscard]] double p(Alternative alternative) const;
};

/// Of an estimate over its standard error: normal, or with `degrees` of freedom Student's t. An estimate of
/// exactly zero without any error, as from identical inputs, is no evidence either way.
Tails standardized_tails(double estimate, double standard_error, double degrees = 0);

double mean_of(std::span<const double> values);

/// Unbiased. NaN for one value.
double variance_of(std::span<const double> values);

/// Interpolates, as NumPy does.
double quantile_of(std::vector<double> values, double share);

/// From 1 for the lowest. Ties share their mean rank.
std::vector<double> mid_ranks(std::span<const double> values);

/// The p-value of the signed-rank test on paired differences, by the default method of SciPy 1.15 and later.
/// Zeros are dropped and ties get mean ranks. It is exact for up to 13 pairs, and for up to 50 without ties
/// or zeros. Otherwise it is the normal approximation, without continuity correction.
double wilcoxon_p(std::span<const double> differences, Alternative alternative);

/// The signed-rank test's effect size, from -1 to 1.
double rank_biserial(std::span<const double> differences);

/// Holm's step-down adjustment. A NaN stays, and does not count.
std::vector<double> holm_adjusted(std::span<const double> p_values);

struct MeanEstimate {
  double mean = kNoValue;
  double sd = kNoValue;
  double low = kNoValue;
  double high = kNoValue;
  double standard_error = kNoValue;
};

/// With a 95% interval. Folds share training rows, so the variance is corrected as by Nadeau and Bengio
/// (2003), for which `test_to_training` is the ratio of the two sets' sizes. One value has no spread.
MeanEstimate estimate_mean(std::span<const double> values, double test_to_training);

}  // namespace seqsweep
