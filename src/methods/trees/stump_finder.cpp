#include <cmath>
#include <utility>

#include "methods/trees/split_finder.hpp"

namespace seqsweep {
namespace {

/// One channel's amounts as a factor times those of the round before, plus a rest in few rows. A round of
/// AdaBoost scales all of a class's rows in the larger leaf alike, so only the smaller leaf's are added
/// again.
class Change {
 public:
  double factor = 0;
  std::vector<std::pair<std::uint32_t, double>> rest;
  double rest_total = 0;

  void begin(std::size_t rows) {
    wanted_.assign(rows, 0);
    held_.resize(rows);
  }

  void set_amounts(IndexSpan rows, const float* amounts) {
    for (const std::size_t row : rows) wanted_[row] = amounts[row];
  }

  void find() {
    // A few roundings of a float. A row that drifts further joins the rest, and is exact again.
    constexpr double kSlack = 4e-7;
    constexpr double kMostRoundings = 1000;
    factor = median_ratio();
    roundings_ = std::abs(factor) * roundings_ + 1;
    if (!(roundings_ < kMostRoundings)) factor = roundings_ = 0;
    rest.clear();
    rest_total = 0;
    for (std::uint32_t row = 0; row < held_.size(); ++row) {
      held_[row] *= factor;
      if (std::abs(wanted_[row] - held_[row]) <= kSlack * std::abs(wanted_[row])) continue;
      rest_total += rest.emplace_back(row, wanted_[row] - std::exchange(held_[row], wanted_[row])).second;
    }
  }

 private:
  [[nodiscard]] double median_ratio() const {
    std::vector<double> ratios;
    for (std::size_t row = 0; row < held_.size(); ++row) {
      if (held_[row] != 0) ratios.push_back(wanted_[row] / held_[row]);
    }
    std::ranges::sort(ratios);
    return ratios.empty() ? 0 : ratios[ratios.size() / 2];
  }

  std::vector<double> wanted_;
  std::vector<double> held_;  // What the tiles' sums are of.
  double roundings_ = 0;      // That those sums may have gathered, as magnified by the factors.
};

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

  void enter_root(const Channels& channels, IndexSpan rows) override {
    changes_.resize(channels.scored());
    for (Change& change : changes_) change.begin(features_.rows());
    channels.for_each(rows, [&](std::size_t channel, IndexSpan run, const float* amounts) {
      if (channel < changes_.size()) changes_[channel].set_amounts(run, amounts);
    });
    for (Change& change : changes_) change.find();
  }

  ColumnSplit best_among(const OpenNode& node, IndexSpan /*columns*/, bool /*is_every_column*/) override {
    ColumnSplit best;
    for (Tile& tile : tiles_) {
      const std::size_t stride = padded(tile.bins.size()) + 8;
      tile.sums.resize(changes_.size() * stride);
      for (std::size_t channel = 0; channel < changes_.size(); ++channel)
        update(tile, changes_[channel], &tile.sums[channel * stride]);
      const BestCandidate found =
          node.channels.best_by_weight(node.sums, tile.sums.data(), stride, tile.bins.size());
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
    std::vector<double> sums{};  // For each channel, up to and including each bin.
  };

  /// Brings one channel's sums from the last round's amounts to this one's.
  void update(const Tile& tile, const Change& change, double* kept) {
    added_.assign(tile.bins.size(), 0);
    double* const sums = added_.data();
    for (const auto& [row, kept_amount] : change.rest) {
      const double amount = kept_amount;
#pragma GCC unroll 4
      for (const std::size_t bin : tile.bins.of_row(row)) sums[bin] += amount;
    }
    for (std::size_t column = 0; column < tile.columns.size(); ++column) {
      // Rows do not list the commonest value, so the sums from it on come down from the total.
      double* const first = sums + tile.bins.first_bin[column];
      double* const commonest = first + tile.columns[column].commonest;
      std::partial_sum(first, commonest, first);
      double running = change.rest_total;
      for (double* bin = sums + tile.bins.first_bin[column + 1]; bin-- != commonest;)
        running -= std::exchange(*bin, running);
    }
    for (std::size_t bin = 0; bin < added_.size(); ++bin) kept[bin] = change.factor * kept[bin] + sums[bin];
  }

  FeatureMatrix features_;
  std::vector<Tile> tiles_;
  std::vector<Change> changes_;
  std::vector<double> added_;
};

}  // namespace

std::unique_ptr<SplitFinder> make_stump_finder(const FeatureMatrix& features) {
  return std::make_unique<StumpFinder>(features);
}

}  // namespace seqsweep
