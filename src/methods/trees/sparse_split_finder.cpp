#include <utility>

#include "methods/trees/candidate_list.hpp"

namespace seqsweep {
namespace {

/// Sorts a node's own non-zero values into columns, so that the work never depends on the matrix's width.
class SparseSplitFinder : public SplitFinder {
 public:
  explicit SparseSplitFinder(FeatureMatrix features)
      : features_(std::move(features)), buckets_(features_.columns()) {}

  Indices* open(const OpenNode& node) override {
    for (const std::uint32_t column : active_) buckets_[column] = {};
    active_.clear();
    for (const std::size_t row : node.rows) {
      features_.for_each_nonzero(row, [&](std::size_t column, float /*value*/) {
        if (buckets_[column].size++ == 0) active_.push_back(static_cast<std::uint32_t>(column));
      });
    }
    std::uint32_t total = 0;
    for (const std::uint32_t column : active_) {
      buckets_[column].start = total;
      total += std::exchange(buckets_[column].size, 0);
    }
    entries_.resize(total);
    for (const std::uint32_t row : node.rows) {
      features_.for_each_nonzero(row, [&](std::size_t column, float value) {
        entries_[buckets_[column].start + buckets_[column].size++] = {value, row};
      });
    }
    return &active_;
  }

  ColumnSplit best_among(const OpenNode& node, IndexSpan columns, bool /*is_every_column*/) override {
    candidates_.begin_node(node);
    for (const std::uint32_t column : columns) offer_cuts(node, column);
    return candidates_.finish();
  }

  std::size_t partition(std::span<std::uint32_t> rows, const ColumnSplit& split) override {
    return partition_by(rows,
                        [&](std::size_t row) { return features_.at(row, split.column) > split.threshold; });
  }

 private:
  static constexpr std::uint32_t kAllZeros = ~0U;

  struct Bucket {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };

  using Entry = std::pair<float, std::uint32_t>;  // A value and its row.

  void offer_cuts(const OpenNode& node, std::uint32_t column) {
    const auto nonzero = std::span(entries_).subspan(buckets_[column].start, buckets_[column].size);
    sorted_.assign(nonzero.begin(), nonzero.end());
    if (nonzero.size() < node.rows.size()) sorted_.emplace_back(0, kAllZeros);
    std::ranges::sort(sorted_);
    nonzero_sums_.assign(node.channels.size(), 0);
    for (const Entry& entry : nonzero) node.channels.add_row(entry.second, nonzero_sums_.data());

    double* below = candidates_.begin_column(column, sorted_.front().first, sorted_.back().first);
    float previous = sorted_.front().first;
    for (const auto& [value, row] : sorted_) {
      candidates_.cut(std::exchange(previous, value), value);
      if (row != kAllZeros) {
        node.channels.add_row(row, below);
        continue;
      }
      for (std::size_t channel = 0; channel < nonzero_sums_.size(); ++channel)
        below[channel] += node.sums[channel] - nonzero_sums_[channel];
    }
  }

  FeatureMatrix features_;
  std::vector<Bucket> buckets_;
  Indices active_;
  std::vector<Entry> entries_;
  std::vector<Entry> sorted_;
  std::vector<double> nonzero_sums_;
  CandidateList candidates_;
};

}  // namespace

std::unique_ptr<SplitFinder> make_sparse_split_finder(const FeatureMatrix& features) {
  return std::make_unique<SparseSplitFinder>(features);
}

}  // namespace seqsweep
