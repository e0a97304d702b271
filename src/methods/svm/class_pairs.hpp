#pragma once

#include "seqsweep/model.hpp"

namespace seqsweep {

/// One of the two-class problems of a one-against-one SVM.
struct ClassPair {
  Indices rows;                    ///< Ascending.
  std::vector<float> signed_caps;  ///< For each of the rows: C times its weight, negated for the lower class.

  [[nodiscard]] FeatureMatrix features(const TrainingView& view) const {
    return rows.size() == view.size() ? view.features() : view.features().take_rows(rows);
  }
};

/// In the order (0, 1), (0, 2), ..., (1, 2), ... Rows without weight are left out.
std::vector<ClassPair> class_pairs(const TrainingView& view, double c);

}  // namespace seqsweep
