#include "numeric/dense_algebra.hpp"

#define EIGEN_USE_BLAS
#include <Eigen/Core>
#include <algorithm>

#include "numeric/blas.hpp"

namespace seqsweep {
namespace {

using Matrix = Eigen::MatrixXd;

/// Row-major values read as column-major are the transpose.
Eigen::Map<const Matrix> transposed(const DenseMatrix& matrix) {
  return {matrix.values.data(), static_cast<Eigen::Index>(matrix.columns),
          static_cast<Eigen::Index>(matrix.rows)};
}

/// The lower triangle of Z'Z or ZZ', whichever is smaller. They have the same eigenvalues, but for zeros.
Matrix smaller_gram(const DenseMatrix& z) {
  use_one_blas_thread();
  const auto order = static_cast<Eigen::Index>(std::min(z.rows, z.columns));
  Matrix gram = Matrix::Zero(order, order);
  if (z.columns <= z.rows) {
    gram.selfadjointView<Eigen::Lower>().rankUpdate(transposed(z));
  } else {
    gram.selfadjointView<Eigen::Lower>().rankUpdate(transposed(z).transpose());
  }
  return gram;
}

}  // namespace

double squared_gram_norm(const DenseMatrix& z) {
  const Matrix gram = smaller_gram(z);
  return 2 * gram.squaredNorm() - gram.diagonal().squaredNorm();
}

DenseMatrix solve_gram(const DenseMatrix& z, double ridge, double cutoff, const DenseMatrix& right_sides) {
  Matrix vectors = smaller_gram(z);
  const std::vector<double> values = decompose_symmetric(vectors.data(), vectors.rows());
  const bool is_wide = z.columns > z.rows;
  Matrix sides = transposed(right_sides);
  if (is_wide) sides = transposed(z).transpose() * sides;
  Matrix parts = vectors.transpose() * sides;
  for (Eigen::Index i = 0; i < parts.rows(); ++i) {
    const double value = values[i];
    double factor = 1 / (value + ridge);
    if (ridge == 0) factor = value > cutoff ? std::pow(value, is_wide ? -2 : -1) : 0;
    parts.row(i) *= factor;
  }
  Matrix solutions = vectors * parts;
  if (is_wide) solutions = transposed(z) * solutions;
  if (is_wide && ridge > 0)
    solutions = (transposed(right_sides) - solutions) / ridge;  // Woodbury's identity.

  DenseMatrix result(right_sides.rows, right_sides.columns);
  std::copy_n(solutions.data(), solutions.size(), result.values.begin());
  return result;
}

PrincipalAxes principal_axes(const DenseMatrix& z) {
  Matrix vectors = smaller_gram(z);
  std::vector<double> values = decompose_symmetric(vectors.data(), vectors.rows());
  const double least = values.empty() ? 0 : 1e-12 * values.back();
  std::erase_if(values, [&](double value) { return value <= least; });
  std::ranges::reverse(values);
  Matrix axes = vectors.rightCols(static_cast<Eigen::Index>(values.size())).rowwise().reverse();
  if (z.columns > z.rows) axes = transposed(z) * axes;
  DenseMatrix directions(values.size(), z.columns);
  for (Eigen::Index i = 0; i < axes.cols(); ++i) {
    auto axis = axes.col(i);
    axis /= axis.maxCoeff() >= -axis.minCoeff() ? axis.norm() : -axis.norm();
  }
  std::copy_n(axes.data(), axes.size(), directions.values.begin());
  return {std::move(values), std::move(directions)};
}

}  // namespace seqsweep
