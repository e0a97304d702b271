#include <utility>

#include "methods/trees/split_finder.hpp"

namespace seqsweep {
namespace {

/// For many rounds of one split over very many columns. Columns go in tiles, whose histograms stay in the
/// nearest cache, and each tile is ranked by itself, so the matrix is never copied whole.
class StumpFinder : public SplitFinder {
 public:
  explicit StumpFinder(FeatureMatrix features) : features_(std::move(features)) {
    // No column has more bins than there are rows.
    const std::size_t widest = BinLists::kMostBins / features_.rows();
    for (std::size_t first = 0; first < features_.columns();) {
      const bool was_narrow =
          !tiles_.empty() && tiles_.back().bins.size() < 32 * tiles_.back().columns.size();
      for (std::size_t width = was_narrow ? std::max<std::size_t>(256, widest) : widest;; width = widest) {
        Indices columns = all_indices(std::min(width, features_.columns() - first));
        for (std::uint32_t& column : columns) column += first;
        RankedColumns ranked(features_.take_columns(columns));
        if (ranked.total_distinct() > BinLists::kMostBins) continue;
        tiles_.push_back({first, BinLists(ranked), std::move(ranked.columns)});
        first += columns.size();
        break;
      }
    }
  }

  ColumnSplit best_among(const OpenNode& node, IndexSpan /*columns*/, bool /*is_every_column*/) override {
    ColumnSplit best;
    for (const Tile& tile : tiles_) {
      const std::size_t stride = padded(tile.bins.size()) + 8;
      sums_.assign(node.channels.scored() * stride, 0);
      node.channels.for_each(node.rows, [&](std::size_t channel, IndexSpan rows, const float* amounts) {
        if (channel < node.channels.scored())
          accumulate(tile, rows, amounts, node.sums[channel], &sums_[channel * stride]);
      });
      const BestCandidate found =
          node.channels.best_by_weight(node.sums, sums_.data(), stride, tile.bins.size());
      if (found.score <= best.score) continue;
      const std::size_t column =
          std::ranges::upper_bound(tile.bins.first_bin, found.index) - tile.bins.first_bin.begin() - 1;
      const std::vector<float>& values = tile.columns[column].values;
      const std::size_t rank = found.index - tile.bins.first_bin[column];
      best = {static_cast<std::uint32_t>(tile.first_column + column),
              threshold_between(values[rank], values.at(rank + 1)), found.score};
    }
    return best;
  }

  std::size_t partition(std::span<std::uint32_t> rows, const ColumnSplit& split) override {
    return partition_by(rows,
                        [&](std::size_t row) { return features_.at(row, split.column) > split.threshold; });
  }

 private:
  struct Tile {
    std::size_t first_column;
    BinLists bins;
    std::vector<RankedColumns::Column> columns;
  };

  /// One channel's sums up to and including each bin.
  static void accumulate(const Tile& tile, IndexSpan rows, const float* amounts, double total, double* sums) {
    for (const std::size_t row : rows) {
      const double amount = amounts[row];
#pragma GCC unroll 4
      for (const std::size_t bin : tile.bins.of_row(row)) sums[bin] += amount;
    }
    for (std::size_t column = 0; column < tile.columns.size(); ++column) {
      // Rows do not list the commonest value, so the sums from it on come down from the total.
      double* const first = sums + tile.bins.first_bin[column];
      double* const commonest = first + tile.columns[column].commonest;
      std::partial_sum(first, commonest, first);
      double running = total;
      for (double* bin = sums + tile.bins.first_bin[column + 1]; bin-- != commonest;)
        running -= std::exchange(*bin, running);
    }
  }

  FeatureMatrix features_;
  std::vector<Tile> tiles_;
  std::vector<double> sums_;
};

}  // namespace

std::unique_ptr<SplitFinder> make_stump_finder(const FeatureMatrix& features) {
  return std::make_unique<StumpFinder>(features);
}

}  // namespace seqsweep
