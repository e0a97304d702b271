#pragma once

#include "methods/trees/packed_amounts.hpp"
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

  /// The same for packed bins, which it leaves at zero.
  void offer_and_empty(std::uint32_t column, std::span<const SortedEntry> entries, std::int64_t* bins,
                       PackedAmounts::Layout layout);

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

  /// `add(source, side)` adds an entry to the sums so far, and writes those to a side.
  void offer_cuts(std::uint32_t column, std::span<const SortedEntry> entries, auto add);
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
