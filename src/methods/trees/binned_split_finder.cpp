#include <array>
#include <cmath>
#include <utility>

#include "methods/trees/candidate_list.hpp"
#include "methods/trees/node_histograms.hpp"
#include "numeric/bit_places.hpp"

namespace seqsweep {
namespace {

using Pair [[gnu::vector_size(16)]] = double;

/// Exact splits from a histogram over a column's ranks. A bit set marks the bins in use, so that a small
/// node skips the empty ones without sorting.
template <class Rank>
class BinnedSplitFinder : public SplitFinder {
 public:
  BinnedSplitFinder(RankedColumns ranked, std::size_t scanned_columns)
      : histograms_(ranked, scanned_columns),
        rows_(ranked.rows),
        most_bins_(ranked.most_distinct()),
        columns_(std::move(ranked.columns)),
        ranks_(ranked.ranks.begin(), ranked.ranks.end()),
        used_(words_for(most_bins_)),
        used_ranks_(most_bins_ + 4),
        entries_(most_bins_) {
    if (scanned_columns == columns_.size() || rows_ < 16 * columns_.size()) return;
    ranks_by_row_.resize(ranks_.size());
    for (std::size_t first = 0; first < rows_; first += kSmallNode) {
      for (std::size_t column = 0, width = columns_.size(); column < width; ++column) {
        const Ranks source = ranks_of(column, rows_);
        Rank* target = &ranks_by_row_[column];
        for (std::size_t row = first, end = std::min(first + kSmallNode, rows_); row < end; ++row)
          target[row * width] = source[row];
      }
    }
  }

  void enter_root(const Channels& channels, IndexSpan rows) override {
    bins_.assign(most_bins_ * channels.size(), 0);
    histograms_.enter_root(channels, rows);
  }

  void enter_children(const Channels& channels, std::size_t slot, IndexSpan smaller,
                      std::size_t larger_size) override {
    histograms_.enter_children(channels, slot, smaller, larger_size);
  }

  ColumnSplit best_among(const OpenNode& node, IndexSpan columns, bool /*is_every_column*/) override {
    candidates_.begin_node(node);
    runs_.clear();
    node.channels.for_each(node.rows, [&](std::size_t channel, IndexSpan rows, const float* amounts) {
      runs_.push_back({channel, rows, amounts});
    });
    pairs_.clear();
    for (const std::uint32_t column : columns) {
      if (histograms_.has(node.slot)) {
        copy_bins(node, column);
        offer_bins(node, column);
      } else if (node.random_thresholds != nullptr) {
        offer_one_cut(node, column);
      } else if (fill_bins(node, column)) {
        offer_bins(node, column);
      }
    }
    return candidates_.finish();
  }

  std::size_t partition(std::span<std::uint32_t> rows, const ColumnSplit& split) override {
    return partition_by(rows, [ranks = ranks_of(split.column, rows.size()),
                               first_above = first_rank_above(split.column, split.threshold)](
                                  std::size_t row) { return ranks[row] >= first_above; });
  }

 private:
  struct Run {
    std::size_t channel;
    IndexSpan rows;
    const float* amounts;
  };

  struct Ranks {
    const Rank* first;
    std::size_t stride;

    Rank operator[](std::size_t row) const { return first[row * stride]; }
  };

  static constexpr std::size_t kSmallNode = 256;
  static constexpr std::size_t kFewBins = 64;

  /// A forest draws new columns at every node. Read by row, a small node of a tall matrix and all below it
  /// stay in cache.
  [[nodiscard]] Ranks ranks_of(std::size_t column, std::size_t node_size) const {
    if (node_size < kSmallNode && node_size < rows_ && !ranks_by_row_.empty())
      return {&ranks_by_row_[column], columns_.size()};
    return {&ranks_[column * rows_], 1};
  }

  [[nodiscard]] std::size_t first_rank_above(std::size_t column, float threshold) const {
    const std::vector<float>& values = columns_[column].values;
    return std::ranges::upper_bound(values, threshold) - values.begin();
  }

  /// False, with nothing filled, when the column is plainly constant in the node.
  bool fill_bins(const OpenNode& node, std::size_t column) {
    const Ranks ranks = ranks_of(column, node.rows.size());
    const std::size_t distinct = columns_[column].values.size();
    if (node.channels.size() == 2 && distinct <= kFewBins && node.rows.size() >= 16 + 2 * distinct)
      return fill_few_bins(node, ranks, distinct);
    if (distinct <= 64) {
      std::uint64_t marks = 0;
      for (const std::size_t row : node.rows) marks |= std::uint64_t{1} << ranks[row];
      if (std::has_single_bit(marks)) return false;
      used_[0] = marks;
    } else {
      for (const std::size_t row : node.rows) used_[ranks[row] / 64] |= std::uint64_t{1} << ranks[row] % 64;
    }
    const std::size_t channels = node.channels.size();
    for (const Run& run : runs_) {
      double* bins = bins_.data() + run.channel;
      for (const std::size_t row : run.rows) bins[ranks[row] * channels] += run.amounts[row];
    }
    return true;
  }

  /// Both channels in one pass. Rows take turns among copies of the bins, or each would wait for the last
  /// one's sum.
  bool fill_few_bins(const OpenNode& node, Ranks ranks, std::size_t distinct) {
    constexpr std::size_t kCopies = 4;
    if (pairs_.empty()) {
      pairs_.resize(node.rows.size());
      for (std::size_t i = 0; i < pairs_.size(); ++i) {
        std::array<double, 2> amounts{};
        node.channels.add_row(node.rows[i], amounts.data());
        pairs_[i] = Pair{amounts[0], amounts[1]};
      }
    }
    std::array<std::array<Pair, kCopies>, kFewBins> copies;
    std::fill_n(copies.begin(), distinct, std::array<Pair, kCopies>{});
    const IndexSpan rows = node.rows;
    const Pair* pairs = pairs_.data();
    std::size_t next = 0;
    for (; next + kCopies <= rows.size(); next += kCopies) {
#pragma GCC unroll 4
      for (std::size_t copy = 0; copy < kCopies; ++copy)
        copies[ranks[rows[next + copy]]][copy] += pairs[next + copy];
    }
    for (; next < rows.size(); ++next) copies[ranks[rows[next]]][0] += pairs[next];
    for (std::size_t rank = 0; rank < distinct; ++rank) {
      const Pair sums = (copies[rank][0] + copies[rank][1]) + (copies[rank][2] + copies[rank][3]);
      bins_[2 * rank] = sums[0];
      bins_[2 * rank + 1] = sums[1];
      used_[0] |= std::uint64_t{std::abs(sums[0]) + sums[1] > 0} << rank;
    }
    return true;
  }

  void copy_bins(const OpenNode& node, std::size_t column) {
    const std::size_t channels = node.channels.size();
    histograms_.copy_column(node.slot, column, {node.sums, channels}, bins_.data());
    for (std::size_t rank = 0; rank < columns_[column].values.size(); ++rank) {
      double* bin = &bins_[rank * channels];
      const bool has_rows = node.channels.has_rows(bin);
      used_[rank / 64] |= std::uint64_t{has_rows} << rank % 64;
      // What subtraction has left in an empty bin is rounding.
      for (std::size_t channel = 0; channel < channels; ++channel)
        bin[channel] *= static_cast<double>(has_rows);
    }
  }

  /// Offers the cuts between the bins in use, and empties them.
  void offer_bins(const OpenNode& node, std::uint32_t column) {
    const std::vector<float>& values = columns_[column].values;
    std::uint32_t* end = used_ranks_.data();
    for (std::size_t first = 0; first < values.size(); first += 64 * 64) {
      // Visiting only the words in use saves a mispredicted branch for each of the others.
      const auto words =
          std::span(used_).subspan(first / 64, std::min<std::size_t>(64, words_for(values.size() - first)));
      std::uint64_t in_use = 0;
      for (std::size_t word = 0; word < words.size(); ++word)
        in_use |= std::uint64_t{words[word] != 0} << word;
      for (; in_use != 0; in_use &= in_use - 1) {
        const int word = std::countr_zero(in_use);
        end = append_places<4>(std::exchange(words[word], 0), first + 64 * word, end);
      }
    }
    const std::span<SortedEntry> entries(entries_.data(), end - used_ranks_.data());
    std::transform(used_ranks_.data(), end, entries.begin(),
                   [&](std::uint32_t rank) { return SortedEntry{values[rank], rank}; });
    candidates_.offer_column(column, entries, bins_.data());
    const std::size_t channels = node.channels.size();
    if (4 * entries.size() > values.size()) {
      std::fill_n(bins_.begin(), values.size() * channels, 0.0);
      return;
    }
    for (std::size_t channel = 0; channel < channels; ++channel) {
      for (const SortedEntry& entry : entries) bins_[entry.source * channels + channel] = 0;
    }
  }

  /// One random threshold needs no bins.
  void offer_one_cut(const OpenNode& node, std::uint32_t column) {
    const Ranks ranks = ranks_of(column, node.rows.size());
    const float* values = columns_[column].values.data();
    Rank lowest = ranks[node.rows.front()];
    Rank highest = lowest;
    for (const std::size_t row : node.rows) {
      lowest = std::min(lowest, ranks[row]);
      highest = std::max(highest, ranks[row]);
    }
    if (lowest == highest) return;
    const float threshold =
        threshold_between(values[lowest], values[highest], node.random_thresholds->uniform());
    double* below = candidates_.offer_cut(column, threshold);
    for (const Run& run : runs_) {
      double sum = 0;
      for (const std::size_t row : run.rows) {
        // A mask, since the compiler would make a branch of anything else, and it could not be predicted.
        const std::uint32_t is_below = -static_cast<std::uint32_t>(values[ranks[row]] <= threshold);
        sum += std::bit_cast<float>(std::bit_cast<std::uint32_t>(run.amounts[row]) & is_below);
      }
      below[run.channel * CandidateList::kStride] = sum;
    }
  }

  NodeHistograms histograms_;
  std::size_t rows_;
  std::size_t most_bins_;
  std::vector<RankedColumns::Column> columns_;
  Aligned<Rank> ranks_;
  Aligned<Rank> ranks_by_row_;
  std::vector<std::uint64_t> used_;  // All zero between columns, as are the bins.
  std::vector<double> bins_;
  Indices used_ranks_;
  std::vector<SortedEntry> entries_;
  std::vector<Run> runs_;
  std::vector<Pair> pairs_;  // The two channels of each of the node's rows, once they are needed.
  CandidateList candidates_;
};

}  // namespace

std::unique_ptr<SplitFinder> make_binned_split_finder(RankedColumns ranked, std::size_t scanned_columns) {
  if (ranked.most_distinct() <= 1U << 8)
    return std::make_unique<BinnedSplitFinder<std::uint8_t>>(std::move(ranked), scanned_columns);
  return std::make_unique<BinnedSplitFinder<std::uint32_t>>(std::move(ranked), scanned_columns);
}

}  // namespace seqsweep
