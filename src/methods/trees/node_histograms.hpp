#pragma once

#include "methods/trees/packed_amounts.hpp"
#include "methods/trees/ranked_columns.hpp"

namespace seqsweep {

/// Histograms of all columns at once, for large nodes on features with few distinct values, such as counts.
/// A row adds only to the bins of its uncommon values, and a larger child's histogram is what is left of
/// its parent's. Slots are those of OpenNode.
class NodeHistograms {
 public:
  /// `scanned_columns` is how many columns a node would otherwise go through one by one. `packed` is
  /// up to date at each root.
  NodeHistograms(const RankedColumns& ranked, std::size_t scanned_columns, const PackedAmounts& packed);

  void enter_root(const Channels& channels, IndexSpan rows);
  void enter_children(const Channels& channels, std::size_t slot, IndexSpan smaller, std::size_t larger_size);

  [[nodiscard]] bool has(std::size_t slot) const { return slot < slots_.size() && slots_[slot].is_filled; }

  /// Writes a column's bins, each with `node_sums.size()` channels.
  void copy_column(std::size_t slot, std::size_t column, std::span<const double> node_sums,
                   double* bins) const;

  void copy_packed_column(std::size_t slot, std::size_t column, std::int64_t* bins) const;

 private:
  struct Slot {
    bool is_filled = false;
    Aligned<double> sums;
    Aligned<std::int64_t> packed;  // In place of the sums. A last one holds the node's total.
  };

  [[nodiscard]] bool pays_for(std::size_t rows, std::size_t channels) const;

  void fill(const Channels& channels, std::size_t slot, IndexSpan rows);

  void for_each_row(IndexSpan rows, auto visit) const;

  const PackedAmounts& packed_;
  std::size_t bin_count_;
  Indices commonest_;
  double saving_per_row_ = 0;
  BinLists lists_;  // Empty where they would never pay.
  std::vector<Slot> slots_;
};

}  // namespace seqsweep
