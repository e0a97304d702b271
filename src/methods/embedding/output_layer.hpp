#pragma once

#include "methods/embedding/settings.hpp"
#include "seqsweep/feature_matrix.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {

/// Predicts a target, a class or a word, from a hidden vector, under one of fastText's three losses.
class OutputLayer {
 public:
  OutputLayer() = default;
  /// `counts` has each target's frequency, which shapes the tree or the sampling.
  OutputLayer(const EmbeddingSettings& settings, std::span<const double> counts, std::size_t width);

  /// One step of descent. Adds to `change` what the hidden vector should move by.
  void learn(const float* hidden, std::uint32_t target, float rate, Random& random, float* change);

  /// Under negative sampling they need not add up to one.
  void probabilities(const float* hidden, std::span<double> results) const;

  [[nodiscard]] bool is_finite() const;
  [[nodiscard]] std::size_t bytes() const {
    return 4 * (weights_.size() + parents_.size() + samples_.size());
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, loss_, width_, targets_, weights_, parents_);
  }

 private:
  void build_tree(std::span<const double> counts);
  void fill_samples(std::span<const double> counts);

  /// Calls `visit(row, truth)` for each yes-or-no choice from a target up to the root.
  void for_each_choice(std::uint32_t target, auto visit) const;

  EmbeddingLoss loss_ = EmbeddingLoss::softmax;
  std::size_t width_ = 0;
  std::size_t targets_ = 0;
  std::size_t negatives_ = 0;
  Aligned<float> weights_;  // A row for each target, or for each inner node.
  Indices parents_;         // Of each target and then each inner node: twice the parent's row, plus the side.
  Indices samples_;         // Targets, each as often as it is to be drawn.
  Indices rows_;
  std::vector<float> truths_;
  std::vector<float> steps_;
};

}  // namespace seqsweep
