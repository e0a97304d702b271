#pragma once

#include "methods/trees/tree.hpp"
#include "seqsweep/model.hpp"

namespace seqsweep {

/// Probabilities from logits to which each tree adds its leaf's values.
struct BoostedModel : Model {
  struct Round {
    Tree tree;
    std::uint32_t first_class = 0;  ///< That the tree's outputs go to.

    void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, tree, first_class); }
  };

  ModelPointer start;  ///< Gives the probabilities before the first tree.
  std::vector<Round> rounds;
  std::vector<double> losses;  ///< Before each round, where the method has one.

  /// The logarithms of the start's probabilities, which are kept off 0 and 1.
  [[nodiscard]] Scores start_logits(const Records& records) const;

  [[nodiscard]] Scores score(const Records& records) const override;
  void describe(const ColumnNames& input, Findings& findings) const override;

  template <class Archive>
  void serialize(Archive& archive, unsigned version);
};

}  // namespace seqsweep
