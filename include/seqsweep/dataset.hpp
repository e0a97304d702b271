#pragma once

#include <string>
#include <vector>

#include "seqsweep/records.hpp"

namespace seqsweep {

/// Labelled records, as read. An independent test set follows the other records.
struct Dataset {
  std::string name;
  Records records;
  std::vector<std::string> table_columns;  ///< Names of the features, when the file is a table of numbers.
  std::vector<std::string> class_names;    ///< Sorted.
  std::uint32_t positive = 1;              ///< Of two classes.
  Indices labels;
  std::size_t training_count = 0;         ///< Records before the test set.
  std::vector<std::string> given_groups;  ///< A table's `group` column, or empty.
  std::vector<std::string> given_folds;   ///< A table's `fold` column, or empty.

  [[nodiscard]] std::size_t size() const { return labels.size(); }
  [[nodiscard]] bool has_sequences() const { return table_columns.empty(); }

  /// Covers all that results depend on. Names, ids and the files' formats are not part of it.
  [[nodiscard]] Digest checksum() const;

  /// `groups` has one entry a record of the data set.
  [[nodiscard]] TrainingView training_view(IndexSpan rows, const Indices& groups) const;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, name, records, table_columns, class_names, positive, labels, training_count,
                     given_groups, given_folds);
  }
};

}  // namespace seqsweep
