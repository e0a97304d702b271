#include "seqsweep/records.hpp"

namespace seqsweep {

TrainingView TrainingView::take_rows(IndexSpan rows) const {
  return {records.take_rows(rows), class_count,         class_names,
          take(labels, rows),      take(weights, rows), take(groups, rows)};
}

TrainingView TrainingView::with_features(FeatureMatrix other) const {
  return {records.with_features(std::move(other)), class_count, class_names, labels, weights, groups};
}

std::vector<double> TrainingView::class_weights() const {
  std::vector<double> totals(class_count);
  for (std::size_t row = 0; row < size(); ++row) totals[labels[row]] += weights[row];
  return totals;
}

std::vector<Indices> TrainingView::rows_by_class() const {
  std::vector<Indices> rows(class_count);
  for (Indices& members : rows) members.reserve(2 * size() / class_count);
  for (std::uint32_t row = 0; row < size(); ++row) rows[labels[row]].push_back(row);
  return rows;
}

Digest TrainingView::fingerprint() const {
  Digest digest = digest_of(records.sequences.set().fingerprint, records.sequences.rows(),
                            features().fingerprint(), class_count, labels, weights, groups);
  for (const auto& table : records.tables) digest = digest.with(table->joined);
  return digest;
}

}  // namespace seqsweep
