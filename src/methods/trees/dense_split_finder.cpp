#include <utility>

#include "methods/trees/candidate_list.hpp"
#include "methods/trees/ranked_columns.hpp"

namespace seqsweep {
namespace {

/// Exact splits from a histogram over a column's ranks. A bit set marks the bins in use, so that a small
/// node skips the empty ones without sorting.
template <class Rank>
class DenseSplitFinder : public SplitFinder {
 public:
  explicit DenseSplitFinder(RankedColumns ranked)
      : rows_(ranked.rows),
        most_bins_(ranked.most_distinct()),
        distinct_(std::move(ranked.distinct)),
        ranks_(ranked.ranks.begin(), ranked.ranks.end()),
        used_(words_for(most_bins_)) {}

  ColumnSplit best_among(const OpenNode& node, IndexSpan columns, bool /*is_every_column*/) override {
    candidates_.begin_node(node);
    bins_.resize(most_bins_ * node.channels.size());
    runs_.clear();
    node.channels.for_each(node.rows, [&](std::size_t channel, IndexSpan rows, const float* amounts) {
      runs_.push_back({channel, rows, amounts});
    });
    for (const std::uint32_t column : columns) {
      if (distinct_[column].size() < 2) continue;
      if (node.random_thresholds != nullptr) {
        offer_random_cut(node, column);
      } else {
        offer_every_cut(node, column);
      }
    }
    return candidates_.finish();
  }

  std::size_t partition(std::span<std::uint32_t> rows, const ColumnSplit& split) override {
    return partition_by(
        rows, [ranks = ranks_of(split.column), first_above = first_rank_above(split.column, split.threshold)](
                  std::size_t row) { return ranks[row] >= first_above; });
  }

 private:
  struct Run {
    std::size_t channel;
    IndexSpan rows;
    const float* amounts;
  };

  [[nodiscard]] const Rank* ranks_of(std::size_t column) const { return ranks_.data() + column * rows_; }

  [[nodiscard]] std::size_t first_rank_above(std::size_t column, float threshold) const {
    return std::ranges::upper_bound(distinct_[column], threshold) - distinct_[column].begin();
  }

  void offer_every_cut(const OpenNode& node, std::uint32_t column) {
    const Rank* ranks = ranks_of(column);
    const std::vector<float>& values = distinct_[column];
    const std::size_t channels = node.channels.size();
    for (const Run& run : runs_) {
      double* bins = bins_.data() + run.channel;
      for (const std::size_t row : run.rows) bins[ranks[row] * channels] += run.amounts[row];
    }
    if (values.size() < node.rows.size()) {
      for (std::size_t rank = 0; rank < values.size(); ++rank) {
        const auto bin = std::span(bins_).subspan(rank * channels, channels);
        used_[rank / 64] |= std::uint64_t{std::ranges::any_of(bin, [](double sum) { return sum != 0; })}
                            << rank % 64;
      }
    } else {
      for (const std::size_t row : node.rows) used_[ranks[row] / 64] |= std::uint64_t{1} << ranks[row] % 64;
    }

    double* below = candidates_.begin_column(column);
    const float* previous = nullptr;
    for (std::size_t word = 0; word < words_for(values.size()); ++word) {
      for (std::uint64_t left = std::exchange(used_[word], 0); left != 0; left &= left - 1) {
        const std::size_t rank = 64 * word + std::countr_zero(left);
        if (previous != nullptr) candidates_.cut(*previous, values[rank]);
        previous = &values[rank];
        for (std::size_t channel = 0; channel < channels; ++channel)
          below[channel] += std::exchange(bins_[rank * channels + channel], 0);
      }
    }
  }

  void offer_random_cut(const OpenNode& node, std::uint32_t column) {
    const Rank* ranks = ranks_of(column);
    Rank lowest = ranks[node.rows.front()];
    Rank highest = lowest;
    for (const std::size_t row : node.rows) {
      lowest = std::min(lowest, ranks[row]);
      highest = std::max(highest, ranks[row]);
    }
    if (lowest == highest) return;
    const float threshold = threshold_between(distinct_[column][lowest], distinct_[column][highest],
                                              node.random_thresholds->uniform());
    const std::size_t first_above = first_rank_above(column, threshold);
    double* below = candidates_.begin_column(column);
    for (const Run& run : runs_) {
      below[run.channel] =
          std::transform_reduce(run.rows.begin(), run.rows.end(), 0.0, std::plus(), [&](std::size_t row) {
            return double{run.amounts[row] * static_cast<float>(ranks[row] < first_above)};
          });
    }
    candidates_.cut_at(threshold);
  }

  std::size_t rows_;
  std::size_t most_bins_;
  std::vector<std::vector<float>> distinct_;
  std::vector<Rank> ranks_;
  std::vector<std::uint64_t> used_;  // All zero between columns, as are the bins.
  std::vector<double> bins_;
  std::vector<Run> runs_;
  CandidateList candidates_;
};

}  // namespace

std::unique_ptr<SplitFinder> make_dense_split_finder(const FeatureMatrix& features) {
  RankedColumns ranked(features);
  if (ranked.most_distinct() <= 1U << 8)
    return std::make_unique<DenseSplitFinder<std::uint8_t>>(std::move(ranked));
  return std::make_unique<DenseSplitFinder<std::uint32_t>>(std::move(ranked));
}

}  // namespace seqsweep
