#pragma once

#include <memory>

#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// A two-class linear SVM that is solved again and again on fewer columns.
class ShrinkingSvm {
 public:
  /// Enough to go on with the same bits, and far smaller than a Gram matrix.
  struct State {
    Indices held;                   ///< The columns when the matrix was last built.
    std::vector<Indices> removals;  ///< Since then, round by round.
    std::vector<double> coefficients;

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_fields(archive, held, removals, coefficients);
    }
  };

  virtual ~ShrinkingSvm() = default;

  /// The weight of each of `columns`, which ascend and are among those of the call before.
  virtual std::vector<double> weights(const Indices& columns) = 0;
};

/// `signed_caps` is as for solve_linear_svm(). The machine starts from `state`, which may be empty, and
/// keeps it up to date.
std::unique_ptr<ShrinkingSvm> make_shrinking_svm(const FeatureMatrix& features,
                                                 std::span<const float> signed_caps,
                                                 ShrinkingSvm::State& state);

}  // namespace seqsweep
