#include <utility>

#include "methods/trees/candidate_list.hpp"
#include "methods/trees/node_histograms.hpp"

namespace seqsweep {
namespace {

/// Exact splits from a histogram over a column's ranks. A bit set marks the bins in use, so that a small
/// node skips the empty ones without sorting.
template <class Rank>
class DenseSplitFinder : public SplitFinder {
 public:
  DenseSplitFinder(RankedColumns ranked, std::size_t scanned_columns)
      : histograms_(ranked, scanned_columns),
        rows_(ranked.rows),
        most_bins_(ranked.most_distinct()),
        columns_(std::move(ranked.columns)),
        ranks_(ranked.ranks.begin(), ranked.ranks.end()),
        used_(words_for(most_bins_)) {
    if (scanned_columns == columns_.size()) return;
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
    for (const std::uint32_t column : columns) {
      if (histograms_.has(node.slot)) {
        copy_bins(node, column);
        offer_bins(node, column);
        continue;
      }
      const auto [lowest, highest] = mark_bins(node, column);
      if (lowest != highest && node.random_thresholds == nullptr) {
        fill_bins(node, column);
        offer_bins(node, column);
        continue;
      }
      std::fill(&used_[lowest / 64], &used_[highest / 64] + 1, 0);
      if (lowest != highest) offer_one_cut(node, column, lowest, highest);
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

  /// A forest draws new columns at every node. Read by row, a small node and all below it stay in cache.
  [[nodiscard]] Ranks ranks_of(std::size_t column, std::size_t node_size) const {
    if (node_size < kSmallNode && node_size < rows_ && !ranks_by_row_.empty())
      return {&ranks_by_row_[column], columns_.size()};
    return {&ranks_[column * rows_], 1};
  }

  [[nodiscard]] std::size_t first_rank_above(std::size_t column, float threshold) const {
    const std::vector<float>& values = columns_[column].values;
    return std::ranges::upper_bound(values, threshold) - values.begin();
  }

  /// The lowest and the highest rank in use. There must be one.
  [[nodiscard]] std::pair<std::size_t, std::size_t> used_range(std::size_t column) const {
    std::size_t first = 0;
    std::size_t last = words_for(columns_[column].values.size()) - 1;
    while (used_[first] == 0) ++first;
    while (used_[last] == 0) --last;
    return {64 * first + std::countr_zero(used_[first]), 64 * last + 63 - std::countl_zero(used_[last])};
  }

  std::pair<std::size_t, std::size_t> mark_bins(const OpenNode& node, std::size_t column) {
    const Ranks ranks = ranks_of(column, node.rows.size());
    if (columns_[column].values.size() <= 64) {
      std::uint64_t marks = 0;
      for (const std::size_t row : node.rows) marks |= std::uint64_t{1} << ranks[row];
      used_[0] = marks;
    } else {
      for (const std::size_t row : node.rows) used_[ranks[row] / 64] |= std::uint64_t{1} << ranks[row] % 64;
    }
    return used_range(column);
  }

  void fill_bins(const OpenNode& node, std::size_t column) {
    const Ranks ranks = ranks_of(column, node.rows.size());
    const std::size_t channels = node.channels.size();
    for (const Run& run : runs_) {
      double* bins = bins_.data() + run.channel;
      for (const std::size_t row : run.rows) bins[ranks[row] * channels] += run.amounts[row];
    }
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
    const std::size_t channels = node.channels.size();
    const auto [lowest, highest] = used_range(column);
    double* below = candidates_.begin_column(column, values[lowest], values[highest]);
    float previous = values[lowest];
    for (std::size_t word = lowest / 64; word <= highest / 64; ++word) {
      for (std::uint64_t left = std::exchange(used_[word], 0); left != 0; left &= left - 1) {
        const std::size_t rank = 64 * word + std::countr_zero(left);
        candidates_.cut(std::exchange(previous, values[rank]), values[rank]);
        for (std::size_t channel = 0; channel < channels; ++channel)
          below[channel] += std::exchange(bins_[rank * channels + channel], 0);
      }
    }
  }

  /// One random threshold needs no bins.
  void offer_one_cut(const OpenNode& node, std::uint32_t column, std::size_t lowest, std::size_t highest) {
    const Ranks ranks = ranks_of(column, node.rows.size());
    const std::vector<float>& values = columns_[column].values;
    double* below = candidates_.begin_column(column, values[lowest], values[highest]);
    const std::size_t first_above =
        highest == lowest + 1 ? highest : first_rank_above(column, candidates_.drawn_threshold());
    for (const Run& run : runs_) {
      double sum = 0;
      for (const std::size_t row : run.rows)
        sum += run.amounts[row] * static_cast<float>(ranks[row] < first_above);
      below[run.channel] = sum;
    }
    candidates_.cut(values[lowest], values[highest]);
  }

  NodeHistograms histograms_;
  std::size_t rows_;
  std::size_t most_bins_;
  std::vector<RankedColumns::Column> columns_;
  Aligned<Rank> ranks_;
  Aligned<Rank> ranks_by_row_;
  std::vector<std::uint64_t> used_;  // All zero between columns, as are the bins.
  std::vector<double> bins_;
  std::vector<Run> runs_;
  CandidateList candidates_;
};

}  // namespace

std::unique_ptr<SplitFinder> make_dense_split_finder(const FeatureMatrix& features,
                                                     std::size_t scanned_columns) {
  RankedColumns ranked(features);
  if (ranked.most_distinct() <= 1U << 8)
    return std::make_unique<DenseSplitFinder<std::uint8_t>>(std::move(ranked), scanned_columns);
  return std::make_unique<DenseSplitFinder<std::uint32_t>>(std::move(ranked), scanned_columns);
}

}  // namespace seqsweep
