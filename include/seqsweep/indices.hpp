#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace seqsweep {

/// Numbers of rows, columns, classes or groups, counted from 0.
using Indices = std::vector<std::uint32_t>;
using IndexSpan = std::span<const std::uint32_t>;

inline Indices all_indices(std::size_t count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0U);
  return indices;
}

template <class Items>
Items take(const Items& items, IndexSpan indices) {
  Items taken(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) taken[i] = items[indices[i]];
  return taken;
}

/// Calls `use(first, batch)` for each run of `size` indices, and for the shorter last one.
void for_each_batch(IndexSpan indices, std::size_t size, auto use) {
  for (std::size_t first = 0; first < indices.size(); first += size)
    use(first, indices.subspan(first, std::min(size, indices.size() - first)));
}

/// The indices below `count` that pass `test`, ascending.
Indices indices_where(std::size_t count, auto test) {
  Indices indices(count);
  std::size_t found = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    indices[found] = i;
    found += test(i) ? 1 : 0;
  }
  indices.resize(found);
  return indices;
}

}  // namespace seqsweep
