#pragma once

#include <cmath>

#include "methods/trees/channels.hpp"

namespace seqsweep {

/// Two channels as one whole number a row: the second, which is whole already, in the low bits, and the first
/// in fixed point above it. One addition then serves both, bins are half the size, and subtraction is exact.
class PackedAmounts {
 public:
  struct Layout {
    int shift = 0;
    double unit = 1;

    [[nodiscard]] double first(std::int64_t sum) const { return static_cast<double>(sum >> shift) * unit; }
    [[nodiscard]] double second(std::int64_t sum) const {
      return static_cast<double>(sum & ((std::int64_t{1} << shift) - 1));
    }
  };

  /// Stays out of use for other channels, and for so much weight that too few bits would be
  /// left.
  void pack(const Channels& channels, IndexSpan rows, std::size_t row_count) {
    constexpr double kMostWeight = 1 << 26;
    is_in_use_ = false;
    if (channels.size() != 2) return;
    std::array<double, 2> totals{};
    channels.for_each(rows, [&](std::size_t channel, IndexSpan run, const float* amounts) {
      totals[channel] = std::transform_reduce(run.begin(), run.end(), 0.0, std::plus(), [&](std::size_t row) {
        return std::abs(double{amounts[row]});
      });
    });
    if (!(totals[0] + totals[1] < kMostWeight)) return;
    is_in_use_ = true;
    layout_.shift = static_cast<int>(std::bit_width(static_cast<std::uint32_t>(totals[1])));
    layout_.unit = std::ldexp(1, std::ilogb(std::max(totals[0], 1e-30)) + layout_.shift - 60);
    by_row_.assign(row_count, 0);
    channels.for_each(rows, [&](std::size_t channel, IndexSpan run, const float* amounts) {
      const double scale = channel == 0 ? 1 / layout_.unit : 1;
      const int shift = channel == 0 ? layout_.shift : 0;
      for (const std::size_t row : run)
        by_row_[row] += static_cast<std::int64_t>(amounts[row] * scale) << shift;
    });
  }

  [[nodiscard]] bool is_in_use() const { return is_in_use_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// Never zero for a row with weight, and nor is a sum of them.
  [[nodiscard]] const std::vector<std::int64_t>& by_row() const { return by_row_; }

 private:
  bool is_in_use_ = false;
  Layout layout_;
  std::vector<std::int64_t> by_row_;
};

}  // namespace seqsweep
