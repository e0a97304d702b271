#include "seqsweep/dataset.hpp"

namespace seqsweep {

Digest Dataset::checksum() const {
  Digest digest = digest_of(records.sequences.set().fingerprint, records.features.fingerprint(), positive,
                            labels, training_count);
  for (const auto* texts : {&table_columns, &class_names, &given_groups, &given_folds}) {
    digest = digest.with(texts->size());
    for (const std::string& text : *texts) digest = digest.with(text);
  }
  return digest;
}

TrainingView Dataset::training_view(IndexSpan rows, const Indices& groups) const {
  return {records.take_rows(rows),
          class_names.size(),
          class_names,
          take(labels, rows),
          std::vector<float>(rows.size(), 1.0F),
          take(groups, rows)};
}

}  // namespace seqsweep
