#include "methods/trees/ranked_columns.hpp"

#include <algorithm>

namespace seqsweep {
namespace {

/// Replaces the bits of floats by their ranks, and returns the distinct values. Columns of sequence
/// features have few, so each is looked up in a small open hash table and only those are sorted.
std::vector<float> rank_in_place(std::span<std::uint32_t> column, Indices& table) {
  constexpr std::uint32_t kFree = ~0U;
  const int table_bits = std::bit_width(2 * column.size());
  table.resize(std::size_t{1} << table_bits, kFree);
  std::vector<float> values;
  Indices slots;
  for (std::uint32_t& entry : column) {
    std::size_t slot = entry * 0x9e3779b97f4a7c15 >> (64 - table_bits);
    while (table[slot] != kFree && std::bit_cast<std::uint32_t>(values[table[slot]]) != entry)
      slot = (slot + 1) & (table.size() - 1);
    if (table[slot] == kFree) {
      table[slot] = static_cast<std::uint32_t>(values.size());
      values.push_back(std::bit_cast<float>(entry));
      slots.push_back(static_cast<std::uint32_t>(slot));
    }
    entry = table[slot];
  }
  for (const std::uint32_t slot : slots) table[slot] = kFree;

  Indices order = all_indices(values.size());
  std::ranges::sort(order, {}, [&](std::uint32_t index) { return values[index]; });
  Indices rank_of(values.size());
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) rank_of[order[rank]] = rank;
  for (std::uint32_t& entry : column) entry = rank_of[entry];
  return take(values, order);
}

}  // namespace

RankedColumns::RankedColumns(const FeatureMatrix& features)
    : rows(features.rows()), ranks(rows * features.columns()) {
  constexpr std::size_t kTile = 16;
  const std::size_t columns = features.columns();
  std::vector<float> tile(kTile * columns);
  for (std::size_t first = 0; first < rows; first += kTile) {
    const std::size_t count = std::min(kTile, rows - first);
    for (std::size_t i = 0; i < count; ++i) features.copy_row(first + i, tile.data() + i * columns);
    for (std::size_t column = 0; column < columns; ++column) {
      // Adding zero makes -0 and 0 the same bits.
      for (std::size_t i = 0; i < count; ++i)
        ranks[column * rows + first + i] = std::bit_cast<std::uint32_t>(tile[i * columns + column] + 0.0F);
    }
  }
  Indices table;
  for (std::size_t column = 0; column < columns; ++column) {
    distinct.push_back(rank_in_place(std::span(ranks).subspan(column * rows, rows), table));
  }
}

std::size_t RankedColumns::most_distinct() const {
  std::size_t most = 0;
  for (const std::vector<float>& values : distinct) most = std::max(most, values.size());
  return most;
}

}  // namespace seqsweep
