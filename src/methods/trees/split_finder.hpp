#pragma once

#include <limits>
#include <memory>

#include "methods/trees/channels.hpp"
#include "methods/trees/ranked_columns.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {

struct ColumnSplit {
  std::uint32_t column = 0;
  float threshold = 0;
  double score = -std::numeric_limits<double>::infinity();

  [[nodiscard]] bool exists() const { return score > -std::numeric_limits<double>::infinity(); }
};

/// A node that is about to be split.
struct OpenNode {
  const Channels& channels;
  IndexSpan rows;
  const double* sums;
  std::size_t slot;  ///< Where a finder may keep its own sums for the node. Pending nodes never share one.
  Random* random_thresholds;  ///< When set, each column offers one threshold, drawn from this.
};

/// Finds splits in one matrix, for any number of trees. Each kind suits one kind of features.
class SplitFinder {
 public:
  virtual ~SplitFinder() = default;

  virtual void enter_root(const Channels& /*channels*/, IndexSpan /*rows*/) {}

  /// The node in `slot` has split. Its larger child takes over the slot, and the smaller takes the next.
  virtual void enter_children(const Channels& /*channels*/, std::size_t /*slot*/, IndexSpan /*smaller*/,
                              std::size_t /*larger_size*/) {}

  /// The columns that may vary in a node, for a finder that knows better than "all".
  virtual Indices* open(const OpenNode& /*node*/) { return nullptr; }

  /// `is_every_column` tells that `columns` is 0, 1, 2 and so on to the last.
  virtual ColumnSplit best_among(const OpenNode& node, IndexSpan columns, bool is_every_column) = 0;

  /// Moves the rows at or below the threshold to the front, keeping their order, and counts them.
  virtual std::size_t partition(std::span<std::uint32_t> rows, const ColumnSplit& split) = 0;

 protected:
  std::size_t partition_by(std::span<std::uint32_t> rows, auto is_above) {
    if (spare_rows_.size() < rows.size()) spare_rows_.resize(rows.size());
    std::uint32_t* below = rows.data();
    std::uint32_t* above = spare_rows_.data();
    for (const std::uint32_t row : rows) {
      const std::size_t side = is_above(row) ? 1 : 0;
      *below = *above = row;
      below += 1 - side;
      above += side;
    }
    std::copy(spare_rows_.data(), above, below);
    return below - rows.data();
  }

 private:
  Indices spare_rows_;
};

/// Between two neighbouring values, and below the upper one however it rounds.
inline float threshold_between(float lower, float upper, double share = 0.5) {
  const auto threshold = static_cast<float>(lower + share * (double{upper} - lower));
  return threshold < upper ? threshold : lower;
}

std::unique_ptr<SplitFinder> make_bit_split_finder(const FeatureMatrix& features);
std::unique_ptr<SplitFinder> make_binned_split_finder(RankedColumns ranked, std::size_t scanned_columns);
std::unique_ptr<SplitFinder> make_sorted_split_finder(const FeatureMatrix& features,
                                                      const RankedColumns& ranked);
std::unique_ptr<SplitFinder> make_stump_finder(const FeatureMatrix& features);
std::unique_ptr<SplitFinder> make_sparse_split_finder(const FeatureMatrix& features);

}  // namespace seqsweep
