#pragma once

#include "methods/embedding/tokenizer.hpp"
#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// The token vectors of one level. A vector is its random start plus what was learnt. The start is a hash of
/// the token, so it takes no memory, exists for unseen tokens too, and is shared by cross-fitted models.
///
/// What is learnt may have fewer values than the dimension. Value j then stands for the direction in which
/// columns j, j + width, j + 2 width and so on rise together.
struct Embedding {
  Tokenizer tokenizer;
  Vocabulary vocabulary;
  std::uint64_t seed = 0;
  std::size_t dimension = 0;
  std::size_t width = 0;
  Aligned<float> learnt;  ///< `width` values for each token of the vocabulary.

  [[nodiscard]] std::size_t bytes() const { return vocabulary.bytes() + 4 * learnt.size(); }

  /// Writes the mean start of some tokens in the trained directions, at the length that a whole start has.
  /// `hidden` is padded.
  void write_trained_start(const TokenKeys& keys, float* hidden) const;

  /// Adds the mean of what some tokens have learnt.
  void add_learnt(const TokenKeys& keys, float* hidden) const;

  /// Writes the mean vector of some tokens, given the mean of what they have learnt. `vector` is padded.
  void write_vector(const TokenKeys& keys, const float* learnt_mean, float* vector) const;

  /// fastText's sentence vector: the mean of a record's tokens, or without labels the mean of its words'
  /// vectors, each of length one.
  [[nodiscard]] FeatureMatrix embed(const Sequences& sequences) const;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, tokenizer, vocabulary, seed, dimension, width, learnt);
  }

 private:
  void write_start(const TokenKeys& keys, std::size_t count, double scale, float* start) const;
};

}  // namespace seqsweep
