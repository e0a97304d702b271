#pragma once

#include "seqsweep/indices.hpp"
#include "seqsweep/serialization.hpp"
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

/// The resolved pipeline that a recipe stands for, with a place on each dial.
Value member_definition(const Recipe& recipe, const Indices& settings, const Value& shared);

Indices starting_settings(const Recipe& recipe);

}  // namespace seqsweep
