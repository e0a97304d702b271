#pragma once

#include "seqsweep/joined_table.hpp"

namespace seqsweep {

/// What a model may see of the rows it predicts. It has no place for a label.
struct Records {
  Sequences sequences;
  FeatureMatrix features;  ///< The previous step's output; before any step, the data set's own table.
  JoinedTables tables{};

  [[nodiscard]] std::size_t size() const { return sequences.size(); }
  [[nodiscard]] Records take_rows(IndexSpan rows) const {
    return {sequences.take_rows(rows), features.take_rows(rows), tables};
  }
  [[nodiscard]] Records with_features(FeatureMatrix other) const {
    return {sequences, std::move(other), tables};
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, sequences, features, tables);
  }
};

/// All that `fit` receives: the training rows, and no others.
struct TrainingView {
  Records records;
  std::size_t class_count = 0;
  std::span<const std::string> class_names;
  Indices labels;
  std::vector<float> weights;
  Indices groups;  ///< Rows of one group stay on one side of every inner split.

  [[nodiscard]] std::size_t size() const { return labels.size(); }
  [[nodiscard]] const FeatureMatrix& features() const { return records.features; }
  [[nodiscard]] TrainingView take_rows(IndexSpan rows) const;
  [[nodiscard]] TrainingView with_features(FeatureMatrix other) const;

  /// The total weight of each class.
  [[nodiscard]] std::vector<double> class_weights() const;

  /// The rows of each class, ascending.
  [[nodiscard]] std::vector<Indices> rows_by_class() const;

  /// A key for work that depends on everything here.
  [[nodiscard]] Digest fingerprint() const;
};

}  // namespace seqsweep
