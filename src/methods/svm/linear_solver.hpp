#pragma once

#include "methods/solvers/linear_function.hpp"

namespace seqsweep {

/// Minimises |w|^2 / 2 + sum of cap * hinge loss, with a free intercept: libsvm's problem.
/// `signed_caps` holds each row's weight times C, negated for the negative class.
/// It stops when the duality gap is below `relative_gap` times the objective.
LinearFunction solve_linear_svm(const FeatureMatrix& features, std::span<const float> signed_caps,
                                double relative_gap);

}  // namespace seqsweep
