#pragma once

#include "methods/embedding/embedding.hpp"
#include "methods/embedding/output_layer.hpp"

namespace seqsweep {

/// Bags of tokens to train on: sentences, or words with their subwords. A token stands in a bag once, with
/// its share of it.
class Bags {
 public:
  /// `embedding` gets the vocabulary.
  explicit Bags(Embedding& embedding) : embedding_(embedding) {}

  void add(const TokenKeys& keys);

  [[nodiscard]] std::size_t size() const { return sizes_.size(); }

 private:
  friend class EmbeddingDescent;

  Embedding& embedding_;
  std::vector<std::size_t> starts_{0};
  Indices tokens_;
  std::vector<float> shares_;
  std::vector<float> sizes_;              // With repeats.
  std::vector<float> start_vectors_;      // Padded.
  std::vector<std::size_t> last_places_;  // Past each token's last entry.
};

/// fastText's stochastic gradient descent, one example at a time.
class EmbeddingDescent {
 public:
  /// `counts` has each target's frequency.
  EmbeddingDescent(const Bags& bags, const EmbeddingSettings& settings, std::span<const double> counts,
                   Seed seed);

  /// Learns to predict `target` from the mean of all tokens in some bags. `progress` goes from 0 to 1.
  void step(IndexSpan inputs, std::uint32_t target, double progress, float weight = 1);

  /// Adds the mean of what a bag's tokens have learnt.
  void add_learnt(std::size_t bag, float* hidden) const;

  /// Throws when the descent has diverged.
  void check() const;

  Aligned<float> learnt;  ///< As in Embedding.
  OutputLayer output;
  Random random;

 private:
  [[nodiscard]] IndexSpan tokens_of(std::size_t bag) const;

  const Bags& bags_;
  std::size_t width_;
  double rate_;
  bool shares_change_;  // With labels, tokens share a change. Without, each takes it whole.
  Aligned<float> hidden_;
  Aligned<float> ones_;
  Aligned<float> change_;
};

}  // namespace seqsweep
