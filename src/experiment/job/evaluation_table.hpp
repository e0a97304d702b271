#pragma once

#include "seqsweep/value.hpp"

namespace seqsweep {

/// An [evaluation] table.
struct Evaluation {
  std::string name;
  std::string origin;
  std::string scheme;
  std::size_t folds = 0;     ///< Under "kfold" only.
  double test_fraction = 0;  ///< Under "holdout" only.
  std::size_t repeats = 1;
  std::vector<std::string> group_rules;
  std::size_t inner_folds = 0;
  std::size_t permutations = 0;
  std::string metric;
  Value data;  ///< Names or patterns of what it applies to.
  Value pipelines;
  bool skip_incompatible = false;
  Value resolved;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, name, origin, scheme, folds, test_fraction, repeats, group_rules, inner_folds,
                     permutations, metric, data, pipelines, skip_incompatible, resolved);
  }
};

Evaluation read_evaluation_table(const Value& table);

}  // namespace seqsweep
