#pragma once

#include "seqsweep/model.hpp"
#include "seqsweep/value.hpp"

namespace seqsweep {

/// A record and its reverse complement share a group, so no inner split parts them.
TrainingView with_other_strand(const TrainingView& view);

/// With `both_strands` a record's scores are the mean of its own and its reverse complement's.
ModelPointer pipeline_model(TransformPointer steps, ModelPointer classifier, std::size_t feature_count,
                            bool both_strands);

/// Of two classes, predicts the positive one from this score upward.
ModelPointer threshold_model(ModelPointer scorer, std::uint32_t positive, double threshold);

/// `ensemble` is the resolved method that combines the members.
ModelPointer ensemble_model(Value ensemble, std::vector<ModelPointer> members);

}  // namespace seqsweep
