#include "numeric/dense_algebra.hpp"

#define EIGEN_USE_BLAS
#include <Eigen/Cholesky>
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
Matrix smaller_gram(const Deviations& z) {
  use_one_blas_thread();
  if (!z.is_wide) return transposed(z.values);
  const auto order = static_cast<Eigen::Index>(z.values.rows);
  Matrix gram = Matrix::Zero(order, order);
  gram.selfadjointView<Eigen::Lower>().rankUpdate(transposed(z.values).transpose());
  return gram;
}

}  // namespace

double squared_gram_norm(const Deviations& z) {
  const Matrix gram = smaller_gram(z);
  return 2 * gram.squaredNorm() - gram.diagonal().squaredNorm();
}

DenseMatrix solve_gram(const Deviations& z, double ridge, double cutoff, const DenseMatrix& right_sides) {
  Matrix gram = smaller_gram(z);
  gram.diagonal().array() += ridge > 0 ? ridge : cutoff;
  const Eigen::LLT<Eigen::Ref<Matrix>> factor(gram);
  Matrix solutions = transposed(right_sides);
  if (z.is_wide) solutions = transposed(z.values).transpose() * solutions;
  // Each of these passes the directions well above the cutoff, and damps those below it. That costs a tenth
  // of finding the directions.
  for (int pass = 0; ridge == 0 && pass < (z.is_wide ? 4 : 3); ++pass)
    solutions -= cutoff * factor.solve(solutions);
  solutions = factor.solve(solutions);
  if (z.is_wide && ridge == 0) solutions = factor.solve(solutions);
  if (z.is_wide) solutions = transposed(z.values) * solutions;
  if (z.is_wide && ridge > 0)
    solutions = (transposed(right_sides) - solutions) / ridge;  // Woodbury's identity.

  DenseMatrix result(right_sides.rows, right_sides.columns);
  std::copy_n(solutions.data(), solutions.size(), result.values.begin());
  return result;
}

PrincipalAxes principal_axes(const Deviations& z, std::size_t most) {
  Matrix vectors = smaller_gram(z);
  std::vector<double> values = decompose_symmetric(vectors.data(), vectors.rows(), most);
  vectors.conservativeResize(Eigen::NoChange, std::ssize(values));
  const double least = values.empty() ? 0 : 1e-12 * values.back();
  std::erase_if(values, [&](double value) { return value <= least; });
  std::ranges::reverse(values);
  Matrix axes = vectors.rightCols(static_cast<Eigen::Index>(values.size())).rowwise().reverse();
  if (z.is_wide) axes = transposed(z.values) * axes;
  DenseMatrix directions(values.size(), z.values.columns);
  for (Eigen::Index i = 0; i < axes.cols(); ++i) {
    auto axis = axes.col(i);
    axis /= axis.maxCoeff() >= -axis.minCoeff() ? axis.norm() : -axis.norm();
  }
  std::copy_n(axes.data(), axes.size(), directions.values.begin());
  return {std::move(values), std::move(directions)};
}

}  // namespace seqsweep
