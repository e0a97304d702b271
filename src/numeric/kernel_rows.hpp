#pragma once

#include <functional>
#include <optional>

#include "numeric/kernel_function.hpp"
#include "numeric/pairwise.hpp"

namespace seqsweep {

/// The most rows whose pairwise measures are kept, in 484 MB. Larger problems compute rows as they need them.
inline constexpr std::size_t kMostRowsToPair = 11'000;

/// `features`, with the origin that KernelRows does best with: its own if that is worth pairing, or itself.
FeatureMatrix with_pairable_origin(const FeatureMatrix& features);

/// Kernel values against a set of reference rows.
///
/// Where the references have an origin, all pairs of its rows are measured once and cached, for every fold,
/// class pair, C and gamma. A measure depends on its two rows alone, so this changes no result.
class KernelRows {
 public:
  /// `queries` is the matrix that the functions below take rows from.
  KernelRows(const FeatureMatrix& references, const FeatureMatrix& queries, const KernelFunction& kernel);

  /// Calls `visit(query, values)` for each query row, with a padded value for each reference.
  void for_each_query(const std::function<void(std::size_t, const float*)>& visit) const;

  /// The kernel matrix of some rows, when the queries are the references. `stride` is padded.
  void fill_block(IndexSpan rows, float* block, std::size_t stride) const;

  /// sums[r] += the sum over i of weights[i] * K(query rows[i], reference r).
  void add_rows(IndexSpan rows, std::span<const float> weights, std::span<double> sums);

 private:
  struct AllPairs;

  /// Rows of measures with one value a reference, `stride_` apart.
  void measure(IndexSpan rows, float* results) const;
  [[nodiscard]] const float* source_row(std::size_t query) const;

  const FeatureMatrix& references_;
  const FeatureMatrix& queries_;
  KernelFunction kernel_;
  std::size_t stride_;
  std::shared_ptr<const AllPairs> pairs_;
  std::optional<PairwiseTable> table_;
  Aligned<float> measures_;
  Aligned<double> sums_;
};

}  // namespace seqsweep
