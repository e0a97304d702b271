#pragma once

#include <map>

#include "seqsweep/feature_matrix.hpp"
#include "seqsweep/sequences.hpp"

namespace seqsweep {

/// The user's own features for some records, such as embeddings, from a `table` block with a file.
struct JoinedTable {
  std::string file;  ///< As the job writes it.
  std::string key;
  bool is_keyed_by_sequence = false;  ///< Otherwise by id.
  std::vector<std::string> columns;
  FeatureMatrix values;
  std::map<std::string, std::uint32_t> row_of_key;
  Digest joined;  ///< Of the rows that its data set takes, in order.

  /// A row for each record. Throws InputError, naming a record that has none.
  [[nodiscard]] FeatureMatrix rows_for(const Sequences& sequences) const;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, file, key, is_keyed_by_sequence, columns, values, row_of_key, joined);
  }
};

using JoinedTables = std::vector<std::shared_ptr<const JoinedTable>>;

/// Null when there is none.
const JoinedTable* find_table(const JoinedTables& tables, std::string_view file, std::string_view key);

}  // namespace seqsweep
