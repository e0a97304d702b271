#pragma once

#include "methods/embedding/embedding.hpp"
#include "methods/embedding/output_layer.hpp"
#include "seqsweep/records.hpp"

namespace seqsweep {

/// One level, fitted.
struct FittedLevel {
  std::shared_ptr<const Embedding> embedding;
  OutputLayer output;     ///< Only of a single supervised model.
  FeatureMatrix vectors;  ///< Of the training rows. Only when cross-fitted.

  [[nodiscard]] std::size_t bytes() const { return embedding->bytes() + output.bytes() + vectors.bytes(); }
};

/// Trains one of the `levels` in the parameters, or finds it in the cache: a level is the same whichever
/// others stand beside it.
std::shared_ptr<const FittedLevel> fit_level(const Parameters& parameters, std::size_t level,
                                             const TrainingView& view, Seed seed);

}  // namespace seqsweep
