#pragma once

#include <vector>

namespace seqsweep {

/// Row-major and unpadded, in double precision.
struct DenseMatrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<double> values;

  DenseMatrix(std::size_t row_count, std::size_t column_count)
      : rows(row_count), columns(column_count), values(rows * columns) {}

  double* operator[](std::size_t row) { return values.data() + row * columns; }
  const double* operator[](std::size_t row) const { return values.data() + row * columns; }
};

/// A matrix Z where it has more columns than rows, and otherwise only the upper triangle of Z'Z.
struct Deviations {
  DenseMatrix values;
  bool is_wide;
};

/// The sum of the squared entries of Z'Z.
double squared_gram_norm(const Deviations& z);

/// Solves (Z'Z + ridge I) x = b for each row b of `right_sides`, working in the smaller of Z's two
/// dimensions. Without a ridge, directions whose eigenvalue is well below `cutoff` are left out, as by a
/// pseudo-inverse.
DenseMatrix solve_gram(const Deviations& z, double ridge, double cutoff, const DenseMatrix& right_sides);

struct PrincipalAxes {
  std::vector<double> variances;  ///< Descending sums of squares.
  DenseMatrix directions;         ///< A unit row for each, with its largest part positive.
};

/// Of centred rows. There are `most` at most, and none along which there is only rounding.
PrincipalAxes principal_axes(const Deviations& z, std::size_t most);

}  // namespace seqsweep
