#pragma once

#include "seqsweep/method.hpp"
#include "seqsweep/model.hpp"

namespace seqsweep {

/// Fits on just the columns of sparse features that the training rows use, for methods whose memory grows
/// with the columns and that could learn nothing from an empty one. Dense features pass as they are.
ModelPointer fit_on_used_columns(const TrainingView& view,
                                 const std::function<ModelPointer(const TrainingView&)>& fit);

/// The same for estimates: no more columns than there are values.
Shape with_used_columns(Shape shape);

}  // namespace seqsweep
