#pragma once

#include "numeric/dense_algebra.hpp"
#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// Gathers the deviations of some rows from their means.
class Scatter {
 public:
  /// Of so many rows in all.
  Scatter(std::size_t rows, std::size_t columns);

  /// Each row counts with `scale` times its weight.
  void add(const FeatureMatrix& matrix, IndexSpan rows, std::span<const float> weights,
           const std::vector<double>& means, double scale);

  /// With each column times its own scale.
  [[nodiscard]] Deviations finish(const std::vector<double>& column_scales) &&;

  /// What it needs at most, for a check before the run.
  static double bytes_for(double rows, double columns) { return 32 * std::min(rows, columns) * columns; }

 private:
  Deviations found_;
  std::size_t rows_added_ = 0;
};

}  // namespace seqsweep
