#pragma once

#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// A fitted binary tree. The root is node 0.
struct Tree {
  struct Node {
    std::uint32_t column = 0;
    float threshold = 0;      ///< Values above it go to the second child. Infinite in a leaf.
    std::uint32_t child = 0;  ///< The first of two in a row. A leaf points to itself.
    std::uint32_t leaf = 0;

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_fields(archive, column, threshold, child, leaf);
    }
  };

  std::vector<Node> nodes;
  std::size_t outputs = 0;
  std::vector<float> leaf_values;  ///< `outputs` for each leaf.

  [[nodiscard]] std::span<const float> values(std::size_t leaf) const {
    return std::span(leaf_values).subspan(leaf * outputs, outputs);
  }

  /// The leaf that each row ends in.
  [[nodiscard]] Indices find_leaves(const FeatureMatrix& features) const;

  [[nodiscard]] std::size_t bytes() const {
    return std::span(nodes).size_bytes() + std::span(leaf_values).size_bytes();
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, nodes, outputs, leaf_values);
  }
};

}  // namespace seqsweep
