#include "experiment/encoded_data.hpp"

#include "data/copy_records.hpp"
#include "data/groups.hpp"
#include "methods/feature_block.hpp"

namespace seqsweep {

EncodedData::EncodedData(const Dataset& data, const Value& blocks, Seed seed) : data_(data) {
  constexpr double kPieceValues = 1 << 20;
  const StepPointer features = make_features(blocks);
  const bool needs_fitting = features->needs_fitting();
  Shape shape{.rows = needs_fitting ? static_cast<double>(data.size()) : 1,
              .classes = static_cast<double>(data.class_names.size())};
  features->plan(data, shape);
  piece_rows_ =
      static_cast<std::size_t>(std::clamp(kPieceValues / (shape.columns * shape.cell_cost), 1.0, 8192.0));

  TrainingView view;
  if (needs_fitting) {
    view = data.training_view(all_indices(data.training_count), find_groups(data, "similar"));
  } else {
    view.records = piece_from(0);
  }
  const FittedStep fitted = features->fit(view, seed);
  (needs_fitting ? training_ : piece_) = fitted.output.features();
  transform_ = fitted.transform;
  columns_ = fitted.output.features().columns();
  Findings unused;
  names_ = transform_->describe([&data](std::size_t column) { return data.table_columns[column]; }, unused);
}

/// As a set of its own, since an encoder takes on the whole set that its records are in.
Records EncodedData::piece_from(std::size_t first) const {
  Indices rows(std::min(piece_rows_, data_.size() - first));
  std::iota(rows.begin(), rows.end(), first);
  return copy_records(data_.records, rows);
}

std::pair<const FeatureMatrix&, std::size_t> EncodedData::find(std::size_t record) {
  if (record < training_.rows()) return {training_, record};
  if (record < piece_start_ || record >= piece_start_ + piece_.rows()) {
    piece_ = transform_->apply(piece_from(record));
    piece_start_ = record;
  }
  return {piece_, record - piece_start_};
}

}  // namespace seqsweep
