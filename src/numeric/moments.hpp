#pragma once

#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

struct ColumnMoments {
  std::vector<double> means;
  std::vector<double> variances;  ///< Divided by the total weight. Exactly zero for a constant column.
};

/// Over the given rows. `weights` has one entry for each row of the matrix.
ColumnMoments column_moments(const FeatureMatrix& matrix, IndexSpan rows, std::span<const float> weights);

/// Of all values taken together.
double overall_variance(const FeatureMatrix& matrix);

/// The columns that hold a value other than zero.
Indices used_columns(const FeatureMatrix& matrix);

/// Dense features whose means dwarf their spread, as centred reals, and else the features as they are.
/// Products with such columns lose their differences in single precision. `shifts` gets what was taken off.
FeatureMatrix centred_if_far(const FeatureMatrix& matrix, std::vector<double>& shifts);

bool has_negative(const FeatureMatrix& matrix);

/// Rows for columns. Counts become reals.
FeatureMatrix transposed(const FeatureMatrix& matrix);

}  // namespace seqsweep
