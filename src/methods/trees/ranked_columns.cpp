#include "methods/trees/ranked_columns.hpp"

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "base/allocation.hpp"
#include "numeric/products.hpp"

namespace seqsweep {
namespace {

/// Columns of sequence features have few distinct values, so each value is looked up in an open hash
/// table, and only the distinct ones are sorted.
class Ranker {
 public:
  explicit Ranker(std::size_t rows)
      : shift_(64 - std::bit_width(2 * rows)), slots_(std::size_t{1} << (64 - shift_)) {}

  /// Replaces the bits of floats by their ranks.
  RankedColumns::Column rank(std::span<std::uint32_t> column) {
    used_.clear();
    for (std::uint32_t& entry : column) {
      std::size_t place = entry * 0x9e3779b97f4a7c15 >> shift_;
      while (slots_[place].rows > 0 && slots_[place].bits != entry) place = (place + 1) & (slots_.size() - 1);
      if (slots_[place].rows++ == 0) {
        slots_[place].bits = entry;
        // Flipped so, the bits of floats sort as their values do.
        const std::uint32_t key = entry ^ (entry >> 31 != 0 ? ~0U : 1U << 31);
        used_.push_back(std::uint64_t{key} << 32 | place);
      }
      entry = static_cast<std::uint32_t>(place);
    }
    boost::sort::pdqsort_branchless(used_.begin(), used_.end());
    RankedColumns::Column ranked;
    for (const std::uint64_t key : used_) {
      const auto place = static_cast<std::uint32_t>(key);
      const auto rank = static_cast<std::uint32_t>(ranked.values.size());
      ranked.values.push_back(std::bit_cast<float>(slots_[place].bits));
      if (slots_[place].rows > ranked.commonest_rows)
        std::tie(ranked.commonest, ranked.commonest_rows) = std::pair(rank, slots_[place].rows);
      slots_[place] = {rank, 0};
    }
    for (std::uint32_t& entry : column) entry = slots_[entry].bits;
    return ranked;
  }

 private:
  struct Slot {
    std::uint32_t bits = 0;  // Of the value, and afterwards its rank.
    std::uint32_t rows = 0;  // Zero in a free slot.
  };

  std::size_t shift_;
  std::vector<Slot> slots_;
  std::vector<std::uint64_t> used_;  // A key to sort by, and a place.
};

}  // namespace

RankedColumns::RankedColumns(const FeatureMatrix& features) : rows(features.rows()) {
  resize_large(ranks, rows * features.columns());
  constexpr std::size_t kTile = 64;
  const Indices all = all_indices(rows);
  std::vector<float> tile(kTile * features.columns());
  for (std::size_t first = 0; first < rows; first += kTile) {
    const std::size_t count = std::min(kTile, rows - first);
    copy_by_column(features, IndexSpan(all).subspan(first, count), tile.data());
    for (std::size_t column = 0; column < features.columns(); ++column) {
      // Adding zero makes -0 and 0 the same bits.
      std::ranges::transform(std::span(tile).subspan(column * padded(count), count),
                             &ranks[column * rows + first],
                             [](float value) { return std::bit_cast<std::uint32_t>(value + 0.0F); });
    }
  }
  Ranker ranker(rows);
  for (std::size_t column = 0; column < features.columns(); ++column)
    columns.push_back(ranker.rank(std::span(ranks).subspan(column * rows, rows)));
}

std::size_t RankedColumns::most_distinct() const {
  std::size_t most = 0;
  for (const Column& column : columns) most = std::max(most, column.values.size());
  return most;
}

std::size_t RankedColumns::total_distinct() const {
  std::size_t total = 0;
  for (const Column& column : columns) total += column.values.size();
  return total;
}

BinLists::BinLists(const RankedColumns& ranked) {
  std::size_t listed = 0;
  for (const RankedColumns::Column& column : ranked.columns) {
    first_bin.push_back(size() + column.values.size());
    listed += ranked.rows - column.commonest_rows;
  }
  entries.reserve(listed);
  constexpr std::size_t kTile = 64;
  const std::size_t width = ranked.columns.size() + 1;
  std::vector<std::uint16_t> tile(kTile * width);
  for (std::size_t first = 0; first < ranked.rows; first += kTile) {
    const std::size_t count = std::min(kTile, ranked.rows - first);
    std::array<std::uint32_t, kTile> filled{};
    for (std::size_t column = 0; column < ranked.columns.size(); ++column) {
      const std::uint32_t* ranks = &ranked.ranks[column * ranked.rows + first];
      const std::size_t offset = first_bin[column];
      const std::uint32_t commonest = ranked.columns[column].commonest;
      for (std::size_t i = 0; i < count; ++i) {
        tile[i * width + filled[i]] = static_cast<std::uint16_t>(offset + ranks[i]);
        filled[i] += ranks[i] != commonest ? 1 : 0;
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      entries.insert(entries.end(), &tile[i * width], &tile[i * width] + filled[i]);
      row_starts.push_back(entries.size());
    }
  }
}

}  // namespace seqsweep
