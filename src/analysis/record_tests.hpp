#pragma once

#include "analysis/statistics.hpp"
#include "seqsweep/indices.hpp"

namespace seqsweep {

/// McNemar's exact test, given how many records only a, and only b, got right.
Tails mcnemar_tails(double only_a, double only_b);

/// For each record, the share of the other side that it is rightly ordered against, with a tie as a half.
/// Either side's mean is the area under the ROC curve.
std::vector<double> placements(std::span<const double> scores, IndexSpan labels, std::uint32_t positive);

/// DeLong's test of two areas, given the differences of their placements.
Tails delong_tails(std::span<const double> differences, IndexSpan labels, std::uint32_t positive);

}  // namespace seqsweep
