#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace seqsweep {

enum class Alternative : std::uint8_t { two_sided, greater, less };

/// The p-value of the signed-rank test on paired differences, by the default method of SciPy 1.15 and later.
/// Zeros are dropped and ties get mean ranks. It is exact for up to 13 pairs, and for up to 50 without ties
/// or zeros. Otherwise it is the normal approximation, without continuity correction.
double wilcoxon_p(std::span<const double> differences, Alternative alternative);

/// Holm's step-down adjustment. A NaN stays, and does not count.
std::vector<double> holm_adjusted(std::span<const double> p_values);

struct MeanEstimate {
  double mean;
  double sd;
  double low;
  double high;
};

/// With a 95% interval. Folds share training rows, so the variance is corrected as by Nadeau and Bengio
/// (2003), for which `test_to_training` is the ratio of the two sets' sizes. One value has no spread.
MeanEstimate estimate_mean(std::span<const double> values, double test_to_training);

}  // namespace seqsweep
