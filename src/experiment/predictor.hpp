#pragma once

#include "seqsweep/model.hpp"

namespace seqsweep {

/// A fitted pipeline, with all that it takes to use it on new records.
/// Model files hold it serialized, so a change here, or in any fitted class, needs a new class version.
struct Predictor {
  /// A table of the user's own features that the pipeline reads.
  struct Table {
    std::string file;
    std::string key;
    std::vector<std::string> columns;

    void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, file, key, columns); }
  };

  std::string pipeline;
  std::string definition;  ///< In TOML, with the grid's winner and every default.
  std::vector<std::string> class_names;
  std::uint32_t positive = 1;
  std::vector<std::string> table_columns;  ///< When it was trained on a table of numbers.
  std::vector<Table> tables{};
  std::size_t length = 0;  ///< The median of the training records.
  bool had_one_length = false;
  bool gives_probabilities = false;
  ModelPointer model{};

  /// Throws InputError for records that it cannot take, and std::overflow_error for a score that is no
  /// number.
  [[nodiscard]] Prediction predict(const Records& records) const;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, pipeline, definition, class_names, positive, table_columns, tables, length,
                     had_one_length, gives_probabilities, model);
  }
};

}  // namespace seqsweep
