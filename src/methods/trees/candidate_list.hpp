#pragma once

#include "methods/trees/split_finder.hpp"

namespace seqsweep {

/// Collects the cuts of columns that are scanned from low values to high, and scores them in batches.
class CandidateList {
 public:
  void begin_node(const OpenNode& node) {
    node_ = &node;
    best_ = {};
    below_.resize(node.channels.size());
    sides_.resize(below_.size() * kBatch);
  }

  /// Takes the range of the column's values in the node. Returns the sums over the rows below the next
  /// cut, for the caller to add to.
  double* begin_column(std::uint32_t column, float lowest, float highest) {
    column_ = column;
    if (node_->random_thresholds != nullptr)
      drawn_ = threshold_between(lowest, highest, node_->random_thresholds->uniform());
    std::ranges::fill(below_, 0.0);
    return below_.data();
  }

  [[nodiscard]] float drawn_threshold() const { return drawn_; }

  /// Offers a cut between two neighbouring values. It is passed over when they are equal or, with random
  /// thresholds, when the drawn one is not between them.
  void cut(float lower, float upper) {
    const bool is_random = node_->random_thresholds != nullptr;
    for (std::size_t channel = 0; channel < below_.size(); ++channel)
      sides_[channel * kBatch + count_] = below_[channel];
    cuts_[count_] = is_random ? Cut{column_, drawn_, drawn_} : Cut{column_, lower, upper};
    const float threshold = is_random ? drawn_ : lower;
    count_ += static_cast<std::size_t>(lower <= threshold) * static_cast<std::size_t>(threshold < upper);
    if (count_ == kBatch) score_batch();
  }

  ColumnSplit finish() {
    score_batch();
    return best_;
  }

 private:
  // Not a power of two, or the channels would compete for the same cache sets.
  static constexpr std::size_t kBatch = 240;

  struct Cut {
    std::uint32_t column;
    float lower;
    float upper;
  };

  void score_batch() {
    const BestCandidate best = node_->channels.best_candidate(node_->sums, sides_.data(), kBatch, count_);
    if (best.score > best_.score) {
      const Cut& chosen = cuts_[best.index];
      best_ = {chosen.column, threshold_between(chosen.lower, chosen.upper), best.score};
    }
    count_ = 0;
  }

  const OpenNode* node_ = nullptr;
  ColumnSplit best_;
  std::uint32_t column_ = 0;
  float drawn_ = 0;
  std::vector<double> below_;
  std::vector<double> sides_;
  std::vector<Cut> cuts_{kBatch};
  std::size_t count_ = 0;
};

}  // namespace seqsweep
