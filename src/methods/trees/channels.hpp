#pragma once

#include <algorithm>
#include <vector>

#include "numeric/simd/split_kernels.hpp"
#include "seqsweep/indices.hpp"

namespace seqsweep {

/// What a tree is fitted to. A row with no weight is left out.
struct TreeTargets {
  std::span<const float> weights;
  IndexSpan labels{};  ///< For classification.
  std::size_t class_count = 0;
  std::span<const float> weighted_values{};  ///< For regression: each row's target times its weight.
};

/// The sums that decide a split: each class's weight, or the weighted target and the weight. Where weights
/// cannot stand for numbers of rows, a last channel counts them.
class Channels {
 public:
  Channels(const TreeTargets& targets, Criterion criterion, std::size_t least_rows);

  [[nodiscard]] std::size_t size() const { return scored_ + (ones_.empty() ? 0 : 1); }
  /// Without the one that counts rows.
  [[nodiscard]] std::size_t scored() const { return scored_; }
  [[nodiscard]] bool is_regression() const { return criterion_ == Criterion::squared_error; }

  /// The rows that have weight, by class. Nodes keep that order.
  [[nodiscard]] Indices root_rows() const;

  [[nodiscard]] bool is_pure(IndexSpan rows) const {
    return !is_regression() && targets_.labels[rows.front()] == targets_.labels[rows.back()];
  }

  /// Calls `visit(channel, rows, amounts)`: each of those rows adds `amounts[row]` to the channel.
  void for_each(IndexSpan rows, auto visit) const {
    if (!ones_.empty()) visit(scored_, rows, ones_.data());
    if (is_regression()) {
      visit(0, rows, targets_.weighted_values.data());
      visit(1, rows, targets_.weights.data());
      return;
    }
    while (!rows.empty()) {
      const std::uint32_t label = targets_.labels[rows.front()];
      const auto has_label = [&](std::uint32_t row) { return targets_.labels[row] == label; };
      const std::size_t run =
          has_label(rows.back()) ? rows.size() : std::ranges::partition_point(rows, has_label) - rows.begin();
      visit(label, rows.first(run), targets_.weights.data());
      rows = rows.subspan(run);
    }
  }

  void add_row(std::size_t row, double* sums) const {
    if (is_regression()) sums[0] += targets_.weighted_values[row];
    sums[is_regression() ? 1 : targets_.labels[row]] += targets_.weights[row];
    if (!ones_.empty()) ++sums[scored_];
  }

  /// Whether some sums are over any row, though they may carry rounding from a subtraction.
  [[nodiscard]] bool has_rows(const double* sums) const {
    return (is_regression() || !ones_.empty() ? sums[size() - 1]
                                              : std::accumulate(sums, sums + scored_, 0.0)) > 0.5;
  }

  /// Each of `rows` with all its channels, in a table for `row_count` rows.
  void tabulate(IndexSpan rows, std::size_t row_count, std::vector<double>& table) const;

  void sum(IndexSpan rows, std::vector<double>& sums) const;

  /// Each class's share of the weight, or the mean target.
  void append_leaf_values(const std::vector<double>& sums, std::vector<float>& values) const;

  [[nodiscard]] BestCandidate best_candidate(const double* node, const double* sides, std::size_t stride,
                                             std::size_t count) const {
    return kernels_.best_candidate(
        {criterion_, scored_, !ones_.empty(), least_rows_, node, sides, stride, count});
  }

  /// For candidates without a count of rows. A side must have more weight than rounding can leave.
  [[nodiscard]] BestCandidate best_by_weight(const double* node, const double* sides, std::size_t stride,
                                             std::size_t count) const {
    const double weight = is_regression() ? node[1] : std::accumulate(node, node + scored_, 0.0);
    return kernels_.best_candidate(
        {criterion_, scored_, false, 0.5 + 1e-11 * weight, node, sides, stride, count});
  }

 private:
  const SplitKernels& kernels_ = split_kernels();
  TreeTargets targets_;
  Criterion criterion_;
  std::size_t scored_;
  double least_rows_;
  std::vector<float> ones_;
};

}  // namespace seqsweep
