#pragma once

#include <memory>

#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// A two-class linear SVM that is solved again and again on fewer columns.
class ShrinkingSvm {
 public:
  virtual ~ShrinkingSvm() = default;

  /// The weight of each of `columns`, which ascend and are among those of the call before.
  virtual std::vector<double> weights(const Indices& columns) = 0;
};

/// `signed_caps` is as for solve_linear_svm().
std::unique_ptr<ShrinkingSvm> make_shrinking_svm(const FeatureMatrix& features,
                                                 std::span<const float> signed_caps);

}  // namespace seqsweep
