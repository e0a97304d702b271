#include "methods/trees/node_histograms.hpp"

#include <array>

namespace seqsweep {

NodeHistograms::NodeHistograms(const RankedColumns& ranked, std::size_t scanned_columns,
                               const PackedAmounts& packed)
    : packed_(packed), bin_count_(ranked.total_distinct()) {
  double entries = 0;
  for (const RankedColumns::Column& column : ranked.columns) {
    commonest_.push_back(column.commonest);
    entries += static_cast<double>(ranked.rows - column.commonest_rows);
  }
  if (bin_count_ > BinLists::kMostBins) return;
  // In cycles. On average the smaller child has under a third of the rows. Long columns miss the cache.
  const double scan_cost = ranked.rows > 16'000 ? 4 : 2;
  saving_per_row_ =
      scan_cost * static_cast<double>(scanned_columns) - 0.55 * entries / static_cast<double>(ranked.rows);
  if (pays_for(ranked.rows, 2)) lists_ = BinLists(ranked);
}

bool NodeHistograms::pays_for(std::size_t rows, std::size_t channels) const {
  return saving_per_row_ * static_cast<double>(rows) > static_cast<double>(bin_count_ * (channels - 1));
}

void NodeHistograms::for_each_row(IndexSpan rows, auto visit) const {
  constexpr std::size_t kAhead = 6;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // A node's rows lie scattered, so the hardware cannot guess the next.
    __builtin_prefetch(&lists_.row_starts[rows[std::min(i + 2 * kAhead, rows.size() - 1)]]);
    const std::uint16_t* coming = lists_.of_row(rows[std::min(i + kAhead, rows.size() - 1)]).data();
    for (const int line : {0, 1, 2}) __builtin_prefetch(coming + 32 * line);
    visit(rows[i], lists_.of_row(rows[i]));
  }
}

void NodeHistograms::fill(const Channels& channels, std::size_t slot, IndexSpan rows) {
  Slot& filled = slots_[slot];
  const std::size_t width = channels.size();
  filled.is_filled = true;
  filled.packed.assign(packed_.is_in_use() ? bin_count_ + 1 : 0, 0);
  filled.sums.assign(packed_.is_in_use() ? 0 : bin_count_ * width, 0);
  double* const sums = filled.sums.data();
  if (packed_.is_in_use()) {
    for_each_row(rows,
                 [&, packed = filled.packed.data()](std::size_t row, std::span<const std::uint16_t> bins) {
                   const std::int64_t amount = packed_.by_row()[row];
                   filled.packed.back() += amount;
#pragma GCC unroll 8
                   for (const std::size_t bin : bins) packed[bin] += amount;
                 });
  } else if (width == 3) {
    for_each_row(rows, [&](std::size_t row, std::span<const std::uint16_t> bins) {
      std::array<double, 3> amounts{};
      channels.add_row(row, amounts.data());
      const std::array kept = amounts;  // In registers, since it is never indexed.
#pragma GCC unroll 4
      for (const std::size_t bin : bins) {
        for (std::size_t channel = 0; channel < kept.size(); ++channel)
          sums[bin * kept.size() + channel] += kept[channel];
      }
    });
  } else {
    channels.for_each(rows, [&](std::size_t channel, IndexSpan run, const float* amounts) {
      for (const std::size_t row : run) {
        for (const std::size_t bin : lists_.of_row(row)) sums[bin * width + channel] += amounts[row];
      }
    });
  }
}

void NodeHistograms::enter_root(const Channels& channels, IndexSpan rows) {
  slots_.resize(std::bit_width(rows.size()) + 2);
  slots_[0].is_filled = false;
  if (lists_.size() > 0 && pays_for(rows.size(), channels.size())) fill(channels, 0, rows);
}

void NodeHistograms::enter_children(const Channels& channels, std::size_t slot, IndexSpan smaller,
                                    std::size_t larger_size) {
  Slot& larger = slots_[slot];
  if (!larger.is_filled || !pays_for(larger_size, channels.size())) {
    larger.is_filled = slots_[slot + 1].is_filled = false;
    return;
  }
  fill(channels, slot + 1, smaller);
  std::ranges::transform(larger.sums, slots_[slot + 1].sums, larger.sums.begin(), std::minus());
  std::ranges::transform(larger.packed, slots_[slot + 1].packed, larger.packed.begin(), std::minus());
}

void NodeHistograms::copy_packed_column(std::size_t slot, std::size_t column, std::int64_t* bins) const {
  const Aligned<std::int64_t>& source = slots_[slot].packed;
  std::int64_t rest = source.back();
  for (std::size_t first = lists_.first_bin[column], bin = first; bin < lists_.first_bin[column + 1]; ++bin)
    rest -= bins[bin - first] = source[bin];
  bins[commonest_[column]] = rest;
}

void NodeHistograms::copy_column(std::size_t slot, std::size_t column, std::span<const double> node_sums,
                                 double* bins) const {
  const std::size_t width = node_sums.size();
  const double* source = &slots_[slot].sums[lists_.first_bin[column] * width];
  const std::size_t count = (lists_.first_bin[column + 1] - lists_.first_bin[column]) * width;
  for (std::size_t channel = 0; channel < width; ++channel) {
    double rest = node_sums[channel];
    for (std::size_t i = channel; i < count; i += width) rest -= bins[i] = source[i];
    bins[commonest_[column] * width + channel] = rest;
  }
}

}  // namespace seqsweep
