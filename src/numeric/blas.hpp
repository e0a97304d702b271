#pragma once

#include "numeric/products.hpp"

namespace seqsweep {

/// Adds X'X times `scale` to the upper triangle of `products`. X is row-major and unpadded.
void add_column_products(const double* values, std::size_t rows, std::size_t columns, double scale,
                         SquareMatrix& products);

/// Solves A x = b in place of b, by Cholesky factorization of A's upper triangle, which is overwritten.
/// False when A is not positive definite.
bool solve_positive_definite(SquareMatrix& matrix, std::span<double> right_side);

/// A row-major block of floats, used as it is or transposed.
struct Operand {
  const float* values;
  std::size_t stride;
  bool transposed = false;
};

/// product = a b + kept * product, where the product has `rows` and `columns`, and `depth` terms each.
void multiply_blocks(Operand a, Operand b, std::size_t rows, std::size_t columns, std::size_t depth,
                     float kept, float* product, std::size_t stride);

/// Returns the `most` largest eigenvalues of a symmetric, column-major matrix, ascending, and puts their
/// eigenvectors in its first columns. It reads the lower triangle.
std::vector<double> decompose_symmetric(double* matrix, std::size_t order, std::size_t most);

/// Makes BLAS single-threaded. The functions here call it; so must code that reaches BLAS through Eigen.
void use_one_blas_thread();

double long_dot(std::span<const double> a, std::span<const double> b);

}  // namespace seqsweep
