#pragma once

#include "seqsweep/indices.hpp"

namespace seqsweep {

/// Some rows of a table of floats. They need no padding, and may overlap or come twice.
struct ChosenRows {
  IndexSpan rows;
  std::size_t stride;
  std::size_t width;
};

/// Inner loops over a few rows of a large table: n-gram vectors, or the windows that won a pooling.
struct RowKernels {
  /// sum += weights[i] * row i.
  void (*gather)(const float* table, const ChosenRows& chosen, const float* weights, float* sum);

  /// row i += weights[i] * change.
  void (*scatter)(float* table, const ChosenRows& chosen, const float* weights, const float* change);

  /// products[i] += row i . vector.
  void (*multiply)(const float* table, const ChosenRows& chosen, const float* vector, float* products);
};

const RowKernels& row_kernels();

}  // namespace seqsweep
