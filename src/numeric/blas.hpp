#pragma once

#include "numeric/products.hpp"

namespace seqsweep {

/// Adds X'X times `scale` to the upper triangle of `products`. X is row-major and unpadded.
void add_column_products(const double* values, std::size_t rows, std::size_t columns, double scale,
                         SquareMatrix& products);

/// Solves A x = b in place of b, by Cholesky factorization of A's upper triangle, which is overwritten.
/// False when A is not positive definite.
bool solve_positive_definite(SquareMatrix& matrix, std::span<double> right_side);

}  // namespace seqsweep
