#pragma once

#include "methods/trees/channels.hpp"
#include "methods/trees/ranked_columns.hpp"

namespace seqsweep {

/// Histograms of all columns at once, for large nodes on features with few distinct values, such as counts.
/// A row adds only to the bins of its uncommon values, and a larger child's histogram is what is left of
/// its parent's. Slots are those of OpenNode.
class NodeHistograms {
 public:
  /// `scanned_columns` is how many columns a node would otherwise go through one by one.
  NodeHistograms(const RankedColumns& ranked, std::size_t scanned_columns);

  void enter_root(const Channels& channels, IndexSpan rows);
  void enter_children(const Channels& channels, std::size_t slot, IndexSpan smaller, std::size_t larger_size);

  [[nodiscard]] bool has(std::size_t slot) const { return slot < slots_.size() && !slots_[slot].empty(); }

  /// Writes a column's bins, each with `node_sums.size()` channels.
  void copy_column(std::size_t slot, std::size_t column, std::span<const double> node_sums,
                   double* bins) const;

 private:
  [[nodiscard]] bool pays_for(std::size_t rows, std::size_t channels) const;

  void fill(const Channels& channels, std::size_t slot, IndexSpan rows);

  template <std::size_t kChannels>
  void add_whole_rows(const Channels& channels, IndexSpan rows, double* bins) const;

  std::size_t bin_count_;
  Indices commonest_;
  double saving_per_row_ = 0;
  BinLists lists_;  // Empty where they would never pay.
  std::vector<Aligned<double>> slots_;
};

}  // namespace seqsweep
