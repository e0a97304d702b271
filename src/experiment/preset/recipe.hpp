#pragma once

#include "experiment/preset/survey.hpp"
#include "seqsweep/value.hpp"

namespace seqsweep {

/// One member of a preset: a pipeline, and the settings that may be tuned in it.
struct Recipe {
  /// The search starts at the middle value.
  struct Dial {
    std::string name;
    std::vector<std::string> values;

    void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, name, values); }
  };

  std::string name;
  std::string pipeline;  ///< The keys of a pipeline in TOML, with `$name` for each dial.
  std::vector<Dial> dials{};
  std::size_t most_rows = 0;  ///< To fit on. Zero is all.
  double cost = 0;            ///< Estimated core-seconds, with the tuning.

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, name, pipeline, dials, most_rows, cost);
  }
};

/// In a recipe, the features `own` stand for the user's, which `has_own_features` tells of.
std::vector<Recipe> recipes_for(const Survey& survey, bool is_fast, bool has_own_features);

/// Changes whenever the recipes, or a method in them, give other results.
Digest recipes_identity();

}  // namespace seqsweep
