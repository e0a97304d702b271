#pragma once

#include "seqsweep/model.hpp"

namespace seqsweep {

/// Margins, or the logarithms of probabilities, times `factor` and with each row summing to zero.
Scores as_logits(Scores scores, bool are_probabilities, double factor);

/// Gives as_logits() of another model's scores.
ModelPointer logit_model(ModelPointer scorer, bool gives_probabilities, double factor);

/// Stands in for a model whose scores for the only records that it will meet are known.
ModelPointer recorded_model(Scores scores);

/// Tells `findings` in place of those of `blended`.
ModelPointer preset_model(ModelPointer blended, Findings findings);

/// Refuses records of any other length, which members would otherwise pad or crop without a word.
ModelPointer one_length_model(ModelPointer model, std::size_t length);

}  // namespace seqsweep
