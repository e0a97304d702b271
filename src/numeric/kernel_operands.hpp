#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "numeric/measure.hpp"
#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// The most rows whose pairwise measures are kept, in 484 MB. Larger problems compute rows as they need them.
inline constexpr std::size_t kMostRowsToPair = 11'000;

/// Queries that are measured in one call. Enough to pay for bringing the references into cache.
inline constexpr std::size_t kQueryBatch = 48;

/// Writes a row of results for each query, `stride` apart, with a value for each reference and then padding.
/// Those before `first_needed` may be left unwritten. A value depends on its two rows alone.
using Measurer =
    std::function<void(IndexSpan queries, float* results, std::size_t stride, std::size_t first_needed)>;

/// The measures between all rows of one source.
class AllPairs {
 public:
  /// Cached under `key`. Threads that want them before they are whole all help to measure them.
  /// With `mirrors`, half are measured and half copied.
  static std::shared_ptr<const AllPairs> of(const Digest& key, std::size_t rows, bool mirrors,
                                            const std::function<Measurer()>& lay_out);

  explicit AllPairs(std::size_t rows);

  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] const float* row(std::size_t index) const { return &measures_[index * stride_]; }

 private:
  void help(bool mirrors, const std::function<Measurer()>& lay_out);
  void measure_batch(const Measurer& measure, std::size_t first, bool mirrors, Aligned<float>& values);

  std::size_t rows_;
  std::size_t stride_;
  Aligned<float> measures_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::size_t> waiting_;  // The first rows of batches that no thread has taken.
  std::size_t unfinished_;
};

/// The rows that a kernel compares, be they features or sequences.
///
/// Where both sides are rows of one source, all its pairs are measured once and cached, for every fold, class
/// pair, C and gamma. That changes no result.
struct KernelOperands {
  Indices references;  ///< Rows of `pairs`, where there are any. Otherwise only their numbers matter.
  Indices queries;
  std::shared_ptr<const AllPairs> pairs{};
  std::function<Measurer(IndexSpan references)> lay_out{};  ///< Serves without `pairs`.
  bool is_costly = true;  ///< Measuring a row again takes longer than keeping it.
};

KernelOperands feature_operands(const FeatureMatrix& references, const FeatureMatrix& queries,
                                Measure measure);

inline bool is_worth_pairing(std::size_t source_rows, std::size_t wanted_rows) {
  return source_rows <= std::min(kMostRowsToPair, 4 * wanted_rows);
}

/// `features`, with the origin that serves them best: their own if that is worth pairing, or themselves.
FeatureMatrix with_pairable_origin(const FeatureMatrix& features);

}  // namespace seqsweep
