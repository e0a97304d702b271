#pragma once

#include <algorithm>
#include <array>

#include "numeric/kernel_function.hpp"
#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// Rows that are added to the sums in one pass.
inline constexpr std::size_t kRowsAtOnce = 4;

/// A few rows of an SVM's dual problem, with the others held fixed. Arrays are padded.
struct WorkingSet {
  std::size_t size = 0;
  std::size_t stride = 0;
  Aligned<float> gram;
  Aligned<float> diagonal;
  Aligned<float> error;             ///< The row's score without intercept, less its sign.
  std::vector<double> coefficient;  ///< Sign times multiplier, between `lowest` and `highest`.
  std::vector<double> lowest;
  std::vector<double> highest;
  Aligned<float> bar_to_rise;  ///< Scratch: zero, or infinity at that bound.
  Aligned<float> bar_to_fall;

  /// Makes room for this many rows, and leaves zeros.
  void reset(std::size_t rows) {
    size = rows;
    stride = round_up(rows, 32);
    gram.assign(size * stride, 0);
    for (auto* array : {&diagonal, &error}) array->assign(stride, 0);
    for (auto* array : {&coefficient, &lowest, &highest}) array->assign(size, 0);
  }

  /// Call it once `gram` is filled.
  void set_row(std::size_t row, double row_error, double row_coefficient, double signed_cap) {
    diagonal[row] = gram[row * stride + row];
    error[row] = static_cast<float>(row_error);
    coefficient[row] = row_coefficient;
    lowest[row] = std::min(signed_cap, 0.0);
    highest[row] = std::max(signed_cap, 0.0);
  }
};

/// Rows are dealt into this many strands, by their number.
inline constexpr std::size_t kSvmStrands = 64;

struct StrandBest {
  std::array<double, kSvmStrands> values;
  std::array<double, kSvmStrands> rows;
};

struct SvmKernels {
  /// The greatest of sign * error - bar in each strand. There is a whole number of rows for each.
  void (*best_of_strands)(std::span<const double> errors, const double* bars, double sign, StrandBest& best);

  /// Turns `count` measures, a padded number, into kernel values.
  void (*apply)(const KernelFunction& kernel, const float* measures, std::size_t count, float* values);

  /// sums += the kernel values of kRowsAtOnce rows of measures, each times its weight.
  void (*add_rows)(const KernelFunction& kernel, const float* const* measures, const float* weights,
                   std::size_t count, double* sums);

  /// Sequential minimal optimization, with the second-order choice of pairs of Fan, Chen and Lin (2005),
  /// until no pair's errors differ by `tolerance`, or for `most_steps`.
  void (*optimize)(WorkingSet& set, float tolerance, std::size_t most_steps);
};

const SvmKernels& svm_kernels();

}  // namespace seqsweep
