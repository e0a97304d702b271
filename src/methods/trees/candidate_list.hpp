#pragma once

#include "methods/trees/split_finder.hpp"

namespace seqsweep {

/// Some of a node's rows that share a value in a column: one row, or a bin of them.
struct SortedEntry {
  float value;
  std::uint32_t source;  ///< Where its sums stand in a table that has all channels for each source.
};

/// Collects the cuts of a node's columns, and scores them in batches.
class CandidateList {
 public:
  void begin_node(const OpenNode& node);

  /// Offers the cut between each two neighbours that differ or, with random thresholds, one drawn cut.
  /// `entries` ascend, and cover the node.
  void offer_column(std::uint32_t column, std::span<const SortedEntry> entries, const double* sums);

  /// Offers one cut, and returns where the caller is to write the sums below it, `kStride` apart.
  double* offer_cut(std::uint32_t column, float threshold);

  /// The best so far. More cuts may follow.
  ColumnSplit finish();

  // Not a power of two, or the channels would compete for the same cache sets.
  static constexpr std::size_t kStride = 496;

 private:
  struct Cut {
    float lower;
    float upper;
  };

  /// `kWidth` is the number of channels, or zero for any.
  template <std::size_t kWidth>
  void offer_every_cut(std::uint32_t column, std::span<const SortedEntry> entries, const double* sums);

  void score_batch();

  const OpenNode* node_ = nullptr;
  std::size_t width_ = 0;
  ColumnSplit best_;
  std::vector<double> below_;
  std::vector<double> sides_;
  std::vector<Cut> cuts_{kStride};
  std::vector<std::pair<std::size_t, std::uint32_t>> columns_;  // Each with its first cut in the batch.
  std::size_t count_ = 0;
};

}  // namespace seqsweep
