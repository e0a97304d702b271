#include "methods/trees/node_histograms.hpp"

#include <array>

namespace seqsweep {

NodeHistograms::NodeHistograms(const RankedColumns& ranked, std::size_t scanned_columns)
    : bin_count_(ranked.total_distinct()) {
  double entries = 0;
  for (const RankedColumns::Column& column : ranked.columns) {
    commonest_.push_back(column.commonest);
    entries += static_cast<double>(ranked.rows - column.commonest_rows);
  }
  if (bin_count_ > BinLists::kMostBins) return;
  // In cycles. On average the smaller child has under a third of the rows. Many bins outgrow the nearest
  // cache.
  const double entry_cost = bin_count_ <= 3000 ? 0.5 : 1.3;
  saving_per_row_ =
      6 * static_cast<double>(scanned_columns) - entry_cost * entries / static_cast<double>(ranked.rows);
  if (pays_for(ranked.rows, 2)) lists_ = BinLists(ranked);
}

bool NodeHistograms::pays_for(std::size_t rows, std::size_t channels) const {
  return saving_per_row_ * static_cast<double>(rows) > static_cast<double>(bin_count_ * channels);
}

template <std::size_t kChannels>
void NodeHistograms::add_whole_rows(const Channels& channels, IndexSpan rows, double* bins) const {
  constexpr std::size_t kAhead = 6;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // A node's rows lie scattered, so the hardware cannot guess the next.
    __builtin_prefetch(&lists_.row_starts[rows[std::min(i + 2 * kAhead, rows.size() - 1)]]);
    const std::uint16_t* coming = lists_.of_row(rows[std::min(i + kAhead, rows.size() - 1)]).data();
    for (const int line : {0, 1, 2}) __builtin_prefetch(coming + 32 * line);

    const std::size_t row = rows[i];
    std::array<double, kChannels> amounts{};
    channels.add_row(row, amounts.data());
    const std::array<double, kChannels> kept = amounts;  // In registers, since it is never indexed.
#pragma GCC unroll 4
    for (const std::size_t bin : lists_.of_row(row)) {
      for (std::size_t channel = 0; channel < kChannels; ++channel)
        bins[bin * kChannels + channel] += kept[channel];
    }
  }
}

void NodeHistograms::fill(const Channels& channels, std::size_t slot, IndexSpan rows) {
  const std::size_t width = channels.size();
  slots_[slot].assign(bin_count_ * width, 0);
  double* bins = slots_[slot].data();
  if (width == 2) return add_whole_rows<2>(channels, rows, bins);
  if (width == 3) return add_whole_rows<3>(channels, rows, bins);
  channels.for_each(rows, [&](std::size_t channel, IndexSpan run, const float* amounts) {
    for (const std::size_t row : run) {
      for (const std::size_t bin : lists_.of_row(row)) bins[bin * width + channel] += amounts[row];
    }
  });
}

void NodeHistograms::enter_root(const Channels& channels, IndexSpan rows) {
  slots_.resize(std::bit_width(rows.size()) + 2);
  slots_[0].clear();
  if (lists_.size() > 0 && pays_for(rows.size(), channels.size())) fill(channels, 0, rows);
}

void NodeHistograms::enter_children(const Channels& channels, std::size_t slot, IndexSpan smaller,
                                    std::size_t larger_size) {
  if (!has(slot) || !pays_for(larger_size, channels.size())) {
    slots_[slot].clear();
    slots_[slot + 1].clear();
    return;
  }
  fill(channels, slot + 1, smaller);
  std::ranges::transform(slots_[slot], slots_[slot + 1], slots_[slot].begin(), std::minus());
}

void NodeHistograms::copy_column(std::size_t slot, std::size_t column, std::span<const double> node_sums,
                                 double* bins) const {
  const std::size_t width = node_sums.size();
  const double* source = &slots_[slot][lists_.first_bin[column] * width];
  const std::size_t count = (lists_.first_bin[column + 1] - lists_.first_bin[column]) * width;
  for (std::size_t channel = 0; channel < width; ++channel) {
    double rest = node_sums[channel];
    for (std::size_t i = channel; i < count; i += width) rest -= bins[i] = source[i];
    bins[commonest_[column] * width + channel] = rest;
  }
}

}  // namespace seqsweep
