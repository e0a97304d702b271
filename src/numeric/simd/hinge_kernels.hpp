#pragma once

#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

inline constexpr std::size_t kHingeBlock = 64;

/// The per-row state of the linear SVM solver, in whole blocks. Padding rows have a sign and a cap of zero.
struct HingeRows {
  Aligned<float> sign;
  Aligned<float> cap;         ///< The row's weight times C.
  Aligned<float> shortfall;   ///< 1 - sign * (the row's score).
  Aligned<float> direction;   ///< The change of score along the search direction.
  Aligned<float> anchor;      ///< The multiplier that the current smoothing is centred on.
  Aligned<float> multiplier;  ///< anchor + penalty * shortfall, clamped to [0, cap].
  Aligned<float> change;      ///< Of sign * multiplier, in the last move.
  Indices changed;            ///< Room for the two lists in HingeTotals, with a block to spare.
  Indices curved;
  float penalty = 0;
};

struct HingeTotals {
  double loss = 0;
  double slackness = 0;  ///< The rows' part of the duality gap.
  double change = 0;
  IndexSpan changed;
  IndexSpan curved;  ///< Rows whose multiplier is at neither bound.
};

/// How much faster the loss falls at a step along the search direction than here, and its curvature there.
struct HingeSlope {
  double descent = 0;
  double curvature = 0;
};

struct HingeKernels {
  /// Moves by `step` along the direction, and brings multipliers and row lists up to date.
  HingeTotals (*move)(HingeRows& rows, float step);
  HingeSlope (*slope_at)(const HingeRows& rows, float step);
};

const HingeKernels& hinge_kernels();

}  // namespace seqsweep
