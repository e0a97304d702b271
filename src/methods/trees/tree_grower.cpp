#include "methods/trees/tree_grower.hpp"

namespace seqsweep {
namespace {

std::unique_ptr<SplitFinder> make_split_finder(const FeatureMatrix& features, const TreeSettings& settings) {
  const std::size_t scanned_columns = settings.max_features;
  if (features.storage() == Storage::bits) return make_bit_split_finder(features);
  if (features.storage() == Storage::sparse) return make_sparse_split_finder(features);
  const bool is_plain_stump = settings.in_sequence && settings.max_depth == 1 &&
                              settings.min_samples_leaf == 1 && scanned_columns == features.columns();
  if (is_plain_stump && features.rows() < std::min(features.columns(), BinLists::kMostBins))
    return make_stump_finder(features);
  RankedColumns ranked(features);
  const std::size_t bins = ranked.total_distinct();
  const bool has_few_bins = bins <= BinLists::kMostBins && 20 * bins < ranked.ranks.size();
  if (scanned_columns == features.columns() && !has_few_bins)
    return make_sorted_split_finder(features, ranked);
  return make_binned_split_finder(std::move(ranked), scanned_columns);
}

}  // namespace

TreeGrower::TreeGrower(const FeatureMatrix& features, const TreeSettings& settings)
    : settings_(settings),
      column_count_(features.columns()),
      finder_(make_split_finder(features, settings)) {}

bool TreeGrower::may_split(const Channels& channels, IndexSpan rows, std::size_t depth) const {
  return depth < settings_.max_depth && rows.size() >= settings_.min_samples_split && !channels.is_pure(rows);
}

ColumnSplit TreeGrower::find_split(const OpenNode& node, Random& random) {
  Indices* varying = finder_->open(node);
  if (varying == nullptr && columns_.empty()) columns_ = all_indices(column_count_);
  Indices& pool = varying != nullptr ? *varying : columns_;
  if (pool.empty()) return {};
  if (settings_.max_features == column_count_) return finder_->best_among(node, pool, varying == nullptr);

  // As in scikit-learn, constant columns count as drawn, and drawing goes on until one allows a split.
  const std::size_t batch = (settings_.max_features * pool.size() + column_count_ - 1) / column_count_;
  ColumnSplit best;
  for (std::size_t first = 0; first < pool.size() && !best.exists(); first += batch) {
    const std::size_t end = std::min(first + batch, pool.size());
    for (std::size_t i = first; i < end; ++i) std::swap(pool[i], pool[i + random.below(pool.size() - i)]);
    best = finder_->best_among(node, IndexSpan(pool).subspan(first, end - first), false);
  }
  return best;
}

Tree TreeGrower::grow(const TreeTargets& targets, Seed seed) {
  const Channels channels(targets, settings_.criterion, settings_.min_samples_leaf);
  Random random(seed);
  rows_ = channels.root_rows();
  columns_.clear();
  leaf_rows_.clear();
  finder_->enter_root(channels, rows_);

  Tree tree{.nodes = {{}}, .outputs = channels.is_regression() ? 1 : targets.class_count, .leaf_values = {}};
  std::vector<double> sums;
  std::vector<Pending> pending{{0, rows_, 0, 0}};
  while (!pending.empty()) {
    const auto [node, rows, depth, slot] = pending.back();
    pending.pop_back();
    channels.sum(rows, sums);
    ColumnSplit split;
    if (may_split(channels, rows, depth)) {
      split = find_split({channels, rows, sums.data(), slot, settings_.random_thresholds ? &random : nullptr},
                         random);
    }
    if (!split.exists()) {
      tree.nodes[node] = {0, std::numeric_limits<float>::infinity(), node,
                          static_cast<std::uint32_t>(leaf_rows_.size())};
      channels.append_leaf_values(sums, tree.leaf_values);
      leaf_rows_.emplace_back(rows);
      continue;
    }

    const auto child = static_cast<std::uint32_t>(tree.nodes.size());
    tree.nodes[node] = {split.column, split.threshold, child, 0};
    tree.nodes.resize(child + 2);
    const std::size_t below = finder_->partition(rows, split);
    Pending larger{child, rows.first(below), depth + 1, slot};
    Pending smaller{child + 1, rows.subspan(below), depth + 1, slot};
    if (larger.rows.size() < smaller.rows.size()) std::swap(larger, smaller);
    if (may_split(channels, larger.rows, depth + 1) || may_split(channels, smaller.rows, depth + 1)) {
      finder_->enter_children(channels, slot, smaller.rows, larger.rows.size());
    }
    // The smaller child goes first, so the slots in use grow only with the logarithm of the rows.
    ++smaller.slot;
    pending.insert(pending.end(), {larger, smaller});
  }
  return tree;
}

}  // namespace seqsweep
