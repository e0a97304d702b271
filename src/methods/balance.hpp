#pragma once

#include "seqsweep/random.hpp"
#include "seqsweep/records.hpp"
#include "seqsweep/value.hpp"

namespace seqsweep {

/// Gives every class the same total weight, and keeps the overall total.
TrainingView with_balanced_weights(TrainingView view);

/// Multiplies the weights of the classes that a table names.
TrainingView with_named_weights(TrainingView view, const Value& factors);

/// As many rows of each class as the smallest has, drawn at random.
TrainingView undersampled(const TrainingView& view, Seed seed);

/// At most `most_rows`, drawn at random. The largest classes give up rows first.
TrainingView thinned(const TrainingView& view, std::size_t most_rows, Seed seed);

}  // namespace seqsweep
