#pragma once

#include "seqsweep/step.hpp"

namespace seqsweep {

/// A data set under a pipeline's `features`, a piece at a time, so that the whole matrix is never held.
/// Blocks that need fitting are fitted on all but the test set.
class EncodedData {
 public:
  /// Throws InputError when the features do not suit the data.
  EncodedData(const Dataset& data, const Value& blocks, Seed seed);

  [[nodiscard]] const Dataset& data() const { return data_; }
  [[nodiscard]] bool was_fitted() const { return training_.rows() > 0; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] const ColumnNames& names() const { return names_; }

  /// The piece that holds a record, and the record's row in it. Asking in order is fastest.
  std::pair<const FeatureMatrix&, std::size_t> find(std::size_t record);

 private:
  [[nodiscard]] Records piece_from(std::size_t first) const;

  const Dataset& data_;
  std::size_t piece_rows_ = 1;
  TransformPointer transform_;
  FeatureMatrix training_;
  std::size_t columns_;
  ColumnNames names_;
  FeatureMatrix piece_;
  std::size_t piece_start_ = 0;
};

}  // namespace seqsweep
