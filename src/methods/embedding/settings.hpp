#pragma once

#include "methods/embedding/tokenizer.hpp"
#include "seqsweep/method.hpp"

namespace seqsweep {

enum class EmbeddingLoss : std::uint8_t { softmax, negative_sampling, hierarchical };

/// One level of a fastText model.
struct EmbeddingSettings {
  enum class Model : std::uint8_t { supervised, skipgram, cbow };

  Model model;
  Tokenizer tokenizer;
  EmbeddingLoss loss;
  std::size_t dimension;
  std::size_t rank;  ///< Directions that are trained. Zero chooses them by the number of classes.
  std::size_t epochs;
  double rate;
  std::size_t negatives;
  std::size_t window;
  double sampling_threshold;

  EmbeddingSettings(const Parameters& parameters, std::size_t level);

  [[nodiscard]] std::size_t trained_width(std::size_t classes) const;

  /// Core-seconds for one training, roughly. Throws InputError without sequences, or without the memory.
  [[nodiscard]] double cost(const Shape& shape) const;
};

inline constexpr const char* kFastTextCitation = "Joulin, Grave, Bojanowski and Mikolov 2017, EACL 2:427";

/// The keys of the encoder and the classifier. Only the encoder has the models that need no labels.
std::vector<Parameter> embedding_parameters(bool is_encoder);

}  // namespace seqsweep
