#pragma once

#include "numeric/measure.hpp"
#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

struct Neighbour {
  float distance;
  std::uint32_t row;
};

/// For each query in turn, its k nearest references, nearest first. Ties go to the lower row, so the list
/// for a smaller k is a prefix. Needs 0 < k <= references.
std::vector<Neighbour> nearest_rows(const FeatureMatrix& references, const FeatureMatrix& queries,
                                    Measure measure, std::size_t k);

}  // namespace seqsweep
