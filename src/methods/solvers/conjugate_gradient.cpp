#include "methods/solvers/conjugate_gradient.hpp"

#include "numeric/products.hpp"

namespace seqsweep {

std::vector<double> conjugate_gradient(const MatrixProduct& multiply_by_matrix,
                                       const std::vector<double>& diagonal, std::vector<double> right_side,
                                       double reduction, std::size_t most_steps) {
  std::vector<double>& residual = right_side;
  const std::size_t size = residual.size();
  std::vector<double> solution(size);
  std::vector<double> direction(size);
  std::vector<double> scratch(size);
  double target = 0;
  double previous = 0;
  for (std::size_t step = 0; step < most_steps; ++step) {
    for (std::size_t i = 0; i < size; ++i) scratch[i] = residual[i] / diagonal[i];
    const double left = dot(residual, scratch);
    if (step == 0) target = reduction * reduction * left;
    if (left <= target) break;
    const double carried = step == 0 ? 0 : left / previous;
    for (std::size_t i = 0; i < size; ++i) direction[i] = scratch[i] + carried * direction[i];
    previous = left;

    multiply_by_matrix(direction, scratch);
    const double curvature = dot(direction, scratch);
    if (!(curvature > 0)) break;
    const double length = left / curvature;
    for (std::size_t i = 0; i < size; ++i) {
      solution[i] += length * direction[i];
      residual[i] -= length * scratch[i];
    }
  }
  return solution;
}

}  // namespace seqsweep
