#include <utility>

#include "methods/trees/candidate_list.hpp"

namespace seqsweep {
namespace {

/// Sorts a node's own non-zero values into columns, so that the work never depends on the matrix's width.
class SparseSplitFinder : public SplitFinder {
 public:
  explicit SparseSplitFinder(FeatureMatrix features)
      : features_(std::move(features)), buckets_(features_.columns()) {}

  void enter_root(const Channels& channels, IndexSpan rows) override {
    channels.tabulate(rows, features_.rows() + 1, row_sums_);
  }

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
  struct Bucket {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };

  /// The rows that are zero in the column stand as one entry, whose sums are what the others leave.
  void offer_cuts(const OpenNode& node, std::uint32_t column) {
    const auto nonzero = std::span(entries_).subspan(buckets_[column].start, buckets_[column].size);
    sorted_.assign(nonzero.begin(), nonzero.end());
    if (nonzero.size() < node.rows.size()) {
      const std::size_t width = node.channels.size();
      sorted_.push_back({0, static_cast<std::uint32_t>(features_.rows())});
      for (std::size_t channel = 0; channel < width; ++channel) {
        double rest = node.sums[channel];
        for (const SortedEntry& entry : nonzero) rest -= row_sums_[entry.source * width + channel];
        row_sums_[features_.rows() * width + channel] = rest;
      }
    }
    std::ranges::sort(sorted_, {},
                      [](const SortedEntry& entry) { return std::pair(entry.value, entry.source); });
    candidates_.offer_column(column, sorted_, row_sums_.data());
  }

  FeatureMatrix features_;
  std::vector<Bucket> buckets_;
  Indices active_;
  std::vector<SortedEntry> entries_;
  std::vector<SortedEntry> sorted_;
  std::vector<double> row_sums_;
  CandidateList candidates_;
};

}  // namespace

std::unique_ptr<SplitFinder> make_sparse_split_finder(const FeatureMatrix& features) {
  return std::make_unique<SparseSplitFinder>(features);
}

}  // namespace seqsweep
