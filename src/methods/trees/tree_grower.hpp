#pragma once

#include "methods/trees/split_finder.hpp"
#include "methods/trees/tree.hpp"
#include "methods/trees/tree_settings.hpp"

namespace seqsweep {

/// The one engine behind every tree method. It prepares a matrix once, and grows any number of trees on it.
class TreeGrower {
 public:
  TreeGrower(const FeatureMatrix& features, const TreeSettings& settings);

  /// Unless they are grown in sequence, a tree depends on its targets and seed alone.
  Tree grow(const TreeTargets& targets, Seed seed);

  /// The training rows in each leaf of the last tree.
  [[nodiscard]] const std::vector<IndexSpan>& leaf_rows() const { return leaf_rows_; }

 private:
  struct Pending {
    std::uint32_t node;
    std::span<std::uint32_t> rows;
    std::size_t depth;
    std::size_t slot;
  };

  [[nodiscard]] bool may_split(const Channels& channels, IndexSpan rows, std::size_t depth) const;
  ColumnSplit find_split(const OpenNode& node, Random& random);

  TreeSettings settings_;
  std::size_t column_count_;
  std::unique_ptr<SplitFinder> finder_;
  Indices columns_;
  Indices rows_;
  std::vector<IndexSpan> leaf_rows_;
};

}  // namespace seqsweep
