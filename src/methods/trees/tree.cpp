#include "methods/trees/tree.hpp"

#include <algorithm>
#include <array>

namespace seqsweep {
namespace {

/// Several rows descend together and without branches, so that their loads overlap.
Indices descend(const std::vector<Tree::Node>& nodes, std::size_t rows, auto is_above) {
  constexpr std::size_t kTogether = 8;
  Indices leaves(rows);
  for (std::size_t first = 0; first < rows; first += kTogether) {
    const std::size_t count = std::min(kTogether, rows - first);
    std::array<std::uint32_t, kTogether> places{};
    for (std::uint32_t moved = 1; moved != 0;) {
      moved = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const Tree::Node& node = nodes[places[i]];
        const std::uint32_t next = node.child + static_cast<std::uint32_t>(is_above(first + i, node));
        moved |= next ^ places[i];
        places[i] = next;
      }
    }
    for (std::size_t i = 0; i < count; ++i) leaves[first + i] = nodes[places[i]].leaf;
  }
  return leaves;
}

}  // namespace

Indices Tree::find_leaves(const FeatureMatrix& features) const {
  if (nodes.size() == 1) return Indices(features.rows());
  const FeatureData& data = features.data();
  const auto descend_dense = [&](const auto* values) {
    return descend(nodes, data.rows, [values, stride = data.stride](std::size_t row, const Node& node) {
      return static_cast<float>(values[row * stride + node.column]) > node.threshold;
    });
  };
  if (data.storage == Storage::counts) return descend_dense(data.counts.data());
  if (data.storage == Storage::reals) return descend_dense(data.reals.data());
  if (data.storage == Storage::bits) {
    return descend(
        nodes, data.rows, [bits = data.bits.data(), stride = data.stride](std::size_t row, const Node& node) {
          const auto bit =
              static_cast<std::int32_t>(bits[row * stride + node.column / 64] >> node.column % 64 & 1);
          return static_cast<float>(bit) > node.threshold;
        });
  }
  return descend(nodes, data.rows, [&](std::size_t row, const Node& node) {
    return features.at(row, node.column) > node.threshold;
  });
}

}  // namespace seqsweep
