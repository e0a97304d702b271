#pragma once

#include "numeric/measure.hpp"
#include "seqsweep/fields.hpp"

namespace seqsweep {

/// An SVM's kernel, as a function of one measure between two rows.
struct KernelFunction {
  enum class Kind : std::uint8_t { rbf, linear, poly, sigmoid };

  Kind kind = Kind::rbf;
  float gamma = 1;
  float coef0 = 0;
  int degree = 3;

  /// Distances are summed as such, since deriving them from products cancels in single precision.
  [[nodiscard]] Measure measure() const {
    return kind == Kind::rbf ? Measure::squared_distance : Measure::product;
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, kind, gamma, coef0, degree);
  }
};

}  // namespace seqsweep
