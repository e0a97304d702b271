#pragma once

#include "experiment/job/sweeps.hpp"

namespace seqsweep {

/// A pipeline with every choice made and every default filled in.
struct Cell {
  std::string label;  ///< The grid's settings, or nothing.
  Value definition;
  Digest identity;

  [[nodiscard]] bool is_preset() const { return definition.find("preset") != nullptr; }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, label, definition, identity);
  }
};

/// One variant of a [[pipeline]] table.
struct PipelineSpec {
  std::string name;        ///< With its factors: "svm[c=8]".
  std::string table_name;  ///< Without.
  std::string origin;
  std::vector<Setting> factors;  ///< From `each`.
  std::vector<Cell> cells;       ///< From `grid`. A pipeline without one has a single cell, with no label.
  bool fit_on_all = false;
  bool skip_incompatible = false;

  [[nodiscard]] bool has_grid() const { return !cells.front().label.empty(); }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, name, table_name, origin, factors, cells, fit_on_all, skip_incompatible);
  }
};

/// The definition of a pipeline that has neither choices nor named parts.
Value resolve_pipeline(const Value& table);

/// Checks a [[pipeline]] table of `job`, and makes one pipeline for each combination of its `each` values.
std::vector<PipelineSpec> read_pipeline_table(const Value& table, const Value& job, Seed seed);

}  // namespace seqsweep
