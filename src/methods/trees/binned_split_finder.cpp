#include <array>
#include <utility>

#include "methods/trees/candidate_list.hpp"
#include "methods/trees/node_histograms.hpp"
#include "methods/trees/rank_table.hpp"
#include "numeric/bit_places.hpp"

namespace seqsweep {
namespace {

/// Columns that take a node's rows in one pass. Their sums do not wait for one another.
constexpr std::size_t kGroup = 6;

/// Exact splits from a histogram over a column's ranks. Where a node has fewer rows than there are bins, a
/// bit set marks those in use, so that it skips the empty ones without sorting.
template <class Rank>
class BinnedSplitFinder : public SplitFinder {
 public:
  BinnedSplitFinder(RankedColumns ranked, std::size_t scanned_columns)
      : histograms_(ranked, scanned_columns, packed_),
        ranks_(ranked, scanned_columns < ranked.columns.size()),
        most_bins_(ranked.most_distinct()),
        columns_(std::move(ranked.columns)),
        marks_(kGroup * words_for(most_bins_)),
        packed_bins_(kGroup * most_bins_),
        used_ranks_(most_bins_ + 4),
        entries_(most_bins_) {}

  void enter_root(const Channels& channels, IndexSpan rows) override {
    packed_.pack(channels, rows, ranks_.rows());
    bins_.assign(packed_.is_in_use() ? 0 : most_bins_ * channels.size(), 0);
    histograms_.enter_root(channels, rows);
  }

  void enter_children(const Channels& channels, std::size_t slot, IndexSpan smaller,
                      std::size_t larger_size) override {
    histograms_.enter_children(channels, slot, smaller, larger_size);
  }

  ColumnSplit best_among(const OpenNode& node, IndexSpan columns, bool /*is_every_column*/) override {
    const bool is_known = histograms_.has(node.slot);
    candidates_.begin_node(node);
    runs_.clear();
    if (!packed_.is_in_use()) {
      node.channels.for_each(node.rows, [&](std::size_t channel, IndexSpan rows, const float* amounts) {
        runs_.push_back({channel, rows, amounts});
      });
    }
    const bool draws_cuts = !is_known && node.random_thresholds != nullptr;
    for (std::size_t first = 0; first < columns.size(); first += kGroup) {
      const IndexSpan group = columns.subspan(first, std::min(kGroup, columns.size() - first));
      if (draws_cuts) {
        offer_one_cut_each(node, group);
      } else if (packed_.is_in_use()) {
        is_known ? offer_known_bins(node.slot, group) : offer_packed_bins(node.rows, group);
      } else {
        for (const std::uint32_t column : group) offer_bins(node, column, is_known);
      }
    }
    return candidates_.finish();
  }

  std::size_t partition(std::span<std::uint32_t> rows, const ColumnSplit& split) override {
    const std::vector<float>& values = columns_[split.column].values;
    const std::size_t first_above = std::ranges::upper_bound(values, split.threshold) - values.begin();
    return partition_by(rows, [ranks = ranks_.of(split.column, rows.size()), first_above](std::size_t row) {
      return ranks[row] >= first_above;
    });
  }

 private:
  struct Run {
    std::size_t channel;
    IndexSpan rows;
    const float* amounts;
  };

  using Ranks = std::array<Rank, kGroup>;

  /// Calls `visit(row, ranks)`. The last column stands in for those that a short group lacks.
  void for_each_row(IndexSpan rows, IndexSpan group, auto visit) const {
    std::array<const Rank*, kGroup> starts;
    for (std::size_t i = 0; i < kGroup; ++i)
      starts[i] = ranks_.of(group[std::min(i, group.size() - 1)], rows.size()).first;
    const std::size_t stride = ranks_.of(0, rows.size()).stride;
    for (const std::size_t row : rows) {
      Ranks ranks;
      for (std::size_t i = 0; i < kGroup; ++i) ranks[i] = starts[i][row * stride];
      visit(row, ranks);
    }
  }

  /// The bins that pass `has_rows(rank)`. They stand `step` apart.
  std::span<const SortedEntry> list_bins(std::size_t column, std::uint32_t step, auto has_rows) {
    const std::span<const float> values = columns_[column].values;
    SortedEntry* end = entries_.data();
    for (std::uint32_t rank = 0; rank < values.size(); ++rank) {
      *end = {values[rank], rank * step};
      end += has_rows(rank) ? 1 : 0;
    }
    return {entries_.data(), end};
  }

  /// The bins that are marked. It clears the marks, whose words stand `step` apart as the bins do.
  std::span<const SortedEntry> take_marks(std::size_t column, std::uint64_t* marks, std::uint32_t step) {
    const std::span<const float> values = columns_[column].values;
    std::uint32_t* end = used_ranks_.data();
    if (values.size() <= 64) end = append_places<4>(std::exchange(*marks, 0), 0, end);
    for (std::size_t first = 0, count = words_for(values.size()); count > 1 && first < count; first += 64) {
      // Visiting only the words in use saves a mispredicted branch for each of the others.
      std::uint64_t in_use = 0;
      for (std::size_t word = first; word < std::min(first + 64, count); ++word)
        in_use |= std::uint64_t{marks[word * step] != 0} << word % 64;
      for (; in_use != 0; in_use &= in_use - 1) {
        const std::size_t word = first + std::countr_zero(in_use);
        end = append_places<4>(std::exchange(marks[word * step], 0), 64 * word, end);
      }
    }
    const std::span<SortedEntry> entries(entries_.data(), end - used_ranks_.data());
    std::transform(used_ranks_.data(), end, entries.begin(),
                   [&](std::uint32_t rank) { return SortedEntry{values[rank], rank * step}; });
    return entries;
  }

  void offer_known_bins(std::size_t slot, IndexSpan group) {
    std::int64_t* const bins = packed_bins_.data();
    for (const std::uint32_t column : group) {
      histograms_.copy_packed_column(slot, column, bins);
      const auto has_rows = [bins](std::size_t rank) { return bins[rank] != 0; };
      candidates_.offer_and_empty(column, list_bins(column, 1, has_rows), bins, packed_.layout());
    }
  }

  /// Kept out of line, where it has all the registers to itself.
  template <bool kMarks>
  [[gnu::noinline]] void fill_packed_bins(IndexSpan rows, IndexSpan group) {
    for_each_row(rows, group,
                 [bins = packed_bins_.data(), amounts = packed_.by_row().data(), marks = marks_.data()](
                     std::size_t row, const Ranks& ranks) {
                   const std::int64_t amount = amounts[row];
                   for (std::size_t i = 0; i < kGroup; ++i) {
                     bins[ranks[i] * kGroup + i] += amount;
                     if (kMarks) marks[ranks[i] / 64 * kGroup + i] |= std::uint64_t{1} << ranks[i] % 64;
                   }
                 });
  }

  void offer_packed_bins(IndexSpan rows, IndexSpan group) {
    std::size_t bins = 0;
    for (const std::uint32_t column : group) bins += columns_[column].values.size();
    const bool marks = 3 * rows.size() * group.size() < bins;
    marks ? fill_packed_bins<true>(rows, group) : fill_packed_bins<false>(rows, group);
    for (std::size_t i = 0; i < kGroup; ++i) {
      const std::uint32_t column = group[std::min(i, group.size() - 1)];
      std::int64_t* const own = &packed_bins_[i];
      const auto has_rows = [own](std::size_t rank) { return own[rank * kGroup] != 0; };
      const auto entries =
          marks ? take_marks(column, &marks_[i], kGroup) : list_bins(column, kGroup, has_rows);
      if (i < group.size()) {
        candidates_.offer_and_empty(column, entries, own, packed_.layout());
      } else {
        for (const SortedEntry& entry : entries) own[entry.source] = 0;
      }
    }
  }

  void offer_bins(const OpenNode& node, std::uint32_t column, bool is_known) {
    const std::size_t channels = node.channels.size();
    if (is_known) {
      histograms_.copy_column(node.slot, column, {node.sums, channels}, bins_.data());
      // What subtraction has left in an empty bin is rounding.
      const auto has_rows = [&](std::size_t rank) { return node.channels.has_rows(&bins_[rank * channels]); };
      candidates_.offer_column(column, list_bins(column, 1, has_rows), bins_.data());
      std::fill_n(bins_.begin(), columns_[column].values.size() * channels, 0.0);
      return;
    }
    const auto ranks = ranks_.of(column, node.rows.size());
    if (most_bins_ <= 64) {
      std::uint64_t in_register = 0;
      for (const std::size_t row : node.rows) in_register |= std::uint64_t{1} << ranks[row];
      marks_[0] = in_register;
    } else {
      for (const std::size_t row : node.rows) marks_[ranks[row] / 64] |= std::uint64_t{1} << ranks[row] % 64;
    }
    const std::span<const SortedEntry> entries = take_marks(column, marks_.data(), 1);
    if (entries.size() == 1) return;
    for (const Run& run : runs_) {
      double* bins = bins_.data() + run.channel;
      for (const std::size_t row : run.rows) bins[ranks[row] * channels] += run.amounts[row];
    }
    candidates_.offer_column(column, entries, bins_.data());
    for (const Run& run : runs_) {
      for (const SortedEntry& entry : entries) bins_[entry.source * channels + run.channel] = 0;
    }
  }

  /// One random threshold needs no bins.
  void offer_one_cut_each(const OpenNode& node, IndexSpan group) {
    Ranks lowest;
    Ranks highest{};
    lowest.fill(std::numeric_limits<Rank>::max());
    for_each_row(node.rows, group, [&](std::size_t /*row*/, const Ranks& ranks) {
      for (std::size_t i = 0; i < kGroup; ++i) {
        lowest[i] = std::min(lowest[i], ranks[i]);
        highest[i] = std::max(highest[i], ranks[i]);
      }
    });
    std::array<float, kGroup> thresholds{};
    std::array<const float*, kGroup> values;
    for (std::size_t i = 0; i < kGroup; ++i) {
      values[i] = columns_[group[std::min(i, group.size() - 1)]].values.data();
      if (i < group.size() && lowest[i] < highest[i])
        thresholds[i] =
            threshold_between(values[i][lowest[i]], values[i][highest[i]], node.random_thresholds->uniform());
    }
    // A mask, since the compiler would make a branch of anything else, and it could not be predicted.
    const auto mask = [&](std::size_t i, std::size_t rank) {
      return -static_cast<std::int64_t>(values[i][rank] <= thresholds[i]);
    };
    std::array<std::int64_t, kGroup> sums{};
    if (packed_.is_in_use()) {
      for_each_row(node.rows, group,
                   [&, amounts = packed_.by_row().data()](std::size_t row, const Ranks& ranks) {
                     for (std::size_t i = 0; i < kGroup; ++i) sums[i] += amounts[row] & mask(i, ranks[i]);
                   });
    }
    for (std::size_t i = 0; i < group.size(); ++i) {
      if (lowest[i] == highest[i]) continue;
      double* below = candidates_.offer_cut(group[i], thresholds[i]);
      below[0] = packed_.layout().first(sums[i]);
      below[CandidateList::kStride] = packed_.layout().second(sums[i]);
      const auto ranks = ranks_.of(group[i], node.rows.size());
      for (const Run& run : runs_) {
        double sum = 0;
        for (const std::size_t row : run.rows) {
          sum += std::bit_cast<float>(std::bit_cast<std::uint32_t>(run.amounts[row]) &
                                      static_cast<std::uint32_t>(mask(i, ranks[row])));
        }
        below[run.channel * CandidateList::kStride] = sum;
      }
    }
  }

  PackedAmounts packed_;
  NodeHistograms histograms_;
  RankTable<Rank> ranks_;
  std::size_t most_bins_;
  std::vector<RankedColumns::Column> columns_;
  std::vector<std::uint64_t> marks_;  // All zero between columns, as are both kinds of bins.
  std::vector<double> bins_;
  std::vector<std::int64_t> packed_bins_;
  Indices used_ranks_;
  std::vector<SortedEntry> entries_;
  std::vector<Run> runs_;
  CandidateList candidates_;
};

}  // namespace

std::unique_ptr<SplitFinder> make_binned_split_finder(RankedColumns ranked, std::size_t scanned_columns) {
  if (ranked.most_distinct() <= 1U << 8)
    return std::make_unique<BinnedSplitFinder<std::uint8_t>>(std::move(ranked), scanned_columns);
  if (ranked.most_distinct() <= 1U << 16)
    return std::make_unique<BinnedSplitFinder<std::uint16_t>>(std::move(ranked), scanned_columns);
  return std::make_unique<BinnedSplitFinder<std::uint32_t>>(std::move(ranked), scanned_columns);
}

}  // namespace seqsweep
