#pragma once

#include "methods/trees/candidate_list.hpp"

namespace seqsweep {

/// Tells, at a fraction of the cost of scoring its cuts, whether a sorted column could beat a node's best
/// split so far. Few can. It serves regression on rows of one weight, where a cut gains the square of the
/// centred sum below it, times a factor of its place alone.
class GainScreen {
 public:
  /// `row_sums` has the channels of each row.
  void enter_root(const Channels& channels, IndexSpan rows, const std::vector<double>& row_sums) {
    const std::size_t width = channels.size();
    is_in_use_ = channels.is_regression() && std::ranges::all_of(rows, [&](std::size_t row) {
                   return row_sums[row * width + 1] == row_sums[rows.front() * width + 1];
                 });
    centred_.resize(row_sums.size() / width);
  }

  [[nodiscard]] bool serves(const OpenNode& node) const {
    return is_in_use_ && node.random_thresholds == nullptr;
  }

  void begin_node(const OpenNode& node, const std::vector<double>& row_sums) {
    const auto rows = static_cast<double>(node.rows.size());
    for (const std::size_t row : node.rows)
      centred_[row] = row_sums[row * node.channels.size()] - node.sums[0] / rows;
    unsplit_score_ = node.sums[0] * node.sums[0] / node.sums[1];
    row_weight_ = node.sums[1] / rows;
    limits_.assign(node.rows.size(), -1);
  }

  void raise_bar(double best_score) {
    // The slack covers rounding, so the screen changes no result.
    const double gain = (1 - 1e-9) * best_score - unsplit_score_;
    const auto rows = static_cast<std::int32_t>(limits_.size());
    const double factor = gain * row_weight_ / rows;
    for (std::int32_t last = 0; last < rows; ++last) limits_[last] = factor * (last + 1) * (rows - 1 - last);
  }

  [[nodiscard]] bool may_win(std::span<const SortedEntry> entries) const {
    const auto passes = [&](std::size_t last, double sum) {
      return __builtin_expect(sum * sum > limits_[last], 0) && entries[last].value < entries[last + 1].value;
    };
    double sum = 0;
    std::size_t next = 0;
    // In pairs, which halves the chain of additions.
#pragma GCC unroll 2
    for (; next + 2 < entries.size(); next += 2) {
      const double first = centred_[entries[next].source];
      const double halfway = sum + first;
      sum += first + centred_[entries[next + 1].source];
      if (passes(next, halfway) || passes(next + 1, sum)) return true;
    }
    return next + 1 < entries.size() && passes(next, sum + centred_[entries[next].source]);
  }

 private:
  bool is_in_use_ = false;
  double unsplit_score_ = 0;
  double row_weight_ = 1;
  std::vector<double> centred_;
  std::vector<double> limits_;  // On the squared sum up to each entry.
};

}  // namespace seqsweep
