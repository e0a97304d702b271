#pragma once

#include "numeric/kept_rows.hpp"
#include "numeric/kernel_function.hpp"
#include "numeric/kernel_operands.hpp"

namespace seqsweep {

/// Kernel values of queries against references.
class KernelRows {
 public:
  KernelRows(KernelOperands operands, const KernelFunction& kernel);

  /// Calls `visit(query, values)` for each query row, with a padded value for each reference.
  void for_each_query(const std::function<void(std::size_t, const float*)>& visit) const;

  /// The kernel matrix of some rows, when the queries are the references. `stride` is padded.
  void fill_block(IndexSpan rows, float* block, std::size_t stride) const;

  /// sums[r] += the sum over i of weights[i] * K(query rows[i], reference r).
  void add_rows(IndexSpan rows, std::span<const float> weights, std::span<double> sums);

 private:
  /// Rows of measures with one value a reference, `stride_` apart.
  void measure(IndexSpan rows, float* results) const;
  [[nodiscard]] const float* source_row(std::size_t query) const;

  KernelOperands operands_;
  KernelFunction kernel_;
  std::size_t stride_;
  Measurer measurer_;  // Empty where all pairs are at hand.
  std::unique_ptr<KeptRows> kept_;
  Aligned<float> measures_;
  Aligned<double> sums_;
};

}  // namespace seqsweep
