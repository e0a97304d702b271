#pragma once

#include <functional>
#include <vector>

namespace seqsweep {

using MatrixProduct = std::function<void(const std::vector<double>& vector, std::vector<double>& product)>;

/// Solves A x = b for a positive definite A, until the residual has shrunk by `reduction`.
/// `diagonal` is that of A, or anything positive that stands in for it.
std::vector<double> conjugate_gradient(const MatrixProduct& multiply_by_matrix,
                                       const std::vector<double>& diagonal, std::vector<double> right_side,
                                       double reduction, std::size_t most_steps);

}  // namespace seqsweep
