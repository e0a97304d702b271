#include "methods/trees/gain_screen.hpp"
#include "methods/trees/ranked_columns.hpp"

namespace seqsweep {
namespace {

/// For trees that scan every column of features with many distinct values. Each column is sorted once, and
/// a split deals its entries to the children without disturbing their order.
class SortedSplitFinder : public SplitFinder {
 public:
  SortedSplitFinder(FeatureMatrix features, const RankedColumns& ranked)
      : features_(std::move(features)),
        rows_(ranked.rows),
        sorted_(ranked.ranks.size()),
        is_smaller_(rows_),
        spare_(rows_ + 1) {
    for (std::size_t column = 0; column < ranked.columns.size(); ++column) {
      const std::vector<float>& values = ranked.columns[column].values;
      const std::span<const std::uint32_t> ranks(&ranked.ranks[column * rows_], rows_);
      Indices starts(values.size());
      for (const std::uint32_t rank : ranks) ++starts[rank];
      std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
      for (std::uint32_t row = 0; row < rows_; ++row)
        sorted_[column * rows_ + starts[ranks[row]]++] = {values[ranks[row]], row};
    }
  }

  void enter_root(const Channels& channels, IndexSpan rows) override {
    channels.tabulate(rows, rows_, row_sums_);
    screen_.enter_root(channels, rows, row_sums_);
    ranges_.resize(std::bit_width(rows_) + 2);
    ranges_[0] = {0, rows_, true};
    if (rows.size() == rows_) return;
    enter_children(channels, 0, rows, 0);
    ranges_[0] = ranges_[1];
  }

  void enter_children(const Channels& /*channels*/, std::size_t slot, IndexSpan smaller,
                      std::size_t /*larger_size*/) override {
    dealt_.resize(sorted_.size());
    const Range parent = ranges_[slot];
    for (const std::uint32_t row : smaller) is_smaller_[row] = 1;
    const std::uint8_t* is_smaller = is_smaller_.data();
    for (std::size_t column = 0; column < features_.columns(); ++column) {
      SortedEntry* kept = &dealt_[column * rows_ + parent.first];
      SortedEntry* moved = spare_.data();
      for (const SortedEntry entry : entries_of(parent, column)) {
        const std::size_t side = is_smaller[entry.source];
        *kept = *moved = entry;
        kept += 1 - side;
        moved += side;
      }
      std::copy(spare_.data(), moved, kept);
    }
    for (const std::uint32_t row : smaller) is_smaller_[row] = 0;
    const std::size_t rest = parent.size - smaller.size();
    ranges_[slot] = {parent.first, rest, false};
    ranges_[slot + 1] = {parent.first + rest, smaller.size(), false};
  }

  ColumnSplit best_among(const OpenNode& node, IndexSpan columns, bool /*is_every_column*/) override {
    candidates_.begin_node(node);
    const bool screens = screen_.serves(node);
    if (screens) screen_.begin_node(node, row_sums_);
    for (const std::uint32_t column : columns) {
      const std::span<const SortedEntry> entries = entries_of(ranges_[node.slot], column);
      if (screens && !screen_.may_win(entries)) continue;
      candidates_.offer_column(column, entries, row_sums_.data());
      if (screens) screen_.raise_bar(candidates_.finish().score);
    }
    return candidates_.finish();
  }

  std::size_t partition(std::span<std::uint32_t> rows, const ColumnSplit& split) override {
    return partition_by(rows,
                        [&](std::size_t row) { return features_.at(row, split.column) > split.threshold; });
  }

 private:
  /// A node's part of every column.
  struct Range {
    std::size_t first;
    std::size_t size;
    bool is_undealt;
  };

  [[nodiscard]] std::span<const SortedEntry> entries_of(const Range& range, std::size_t column) const {
    return std::span(range.is_undealt ? sorted_ : dealt_).subspan(column * rows_ + range.first, range.size);
  }

  FeatureMatrix features_;
  std::size_t rows_;
  std::vector<SortedEntry> sorted_;
  std::vector<SortedEntry> dealt_;
  std::vector<Range> ranges_;
  std::vector<double> row_sums_;
  std::vector<std::uint8_t> is_smaller_;
  std::vector<SortedEntry> spare_;
  CandidateList candidates_;
  GainScreen screen_;
};

}  // namespace

std::unique_ptr<SplitFinder> make_sorted_split_finder(const FeatureMatrix& features,
                                                      const RankedColumns& ranked) {
  return std::make_unique<SortedSplitFinder>(features, ranked);
}

}  // namespace seqsweep
