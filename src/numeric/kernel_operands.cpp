#include "numeric/kernel_operands.hpp"

#include "base/allocation.hpp"
#include "numeric/pairwise.hpp"
#include "numeric/simd/dense_kernels.hpp"
#include "seqsweep/cache.hpp"

namespace seqsweep {
namespace {

/// Narrower rows, like bits and sparse ones, are measured faster than memory can be found for them.
constexpr std::size_t kFewestCostlyColumns = 200;

Measurer feature_measurer(const FeatureMatrix& references, const FeatureMatrix& queries, Measure measure) {
  return [queries, table = std::make_shared<const PairwiseTable>(references, measure, queries.storage())](
             IndexSpan rows, float* results, std::size_t stride, std::size_t first_needed) {
    table->measure(queries, rows, results, stride, first_needed);
  };
}

}  // namespace

AllPairs::AllPairs(std::size_t rows) : rows_(rows), stride_(round_up(rows, kPanelRows)) {
  resize_large(measures_, rows * stride_);
  for (std::size_t first = round_up(rows, kQueryBatch); first > 0;) waiting_.push_back(first -= kQueryBatch);
  unfinished_ = waiting_.size();
}

std::shared_ptr<const AllPairs> AllPairs::of(const Digest& key, std::size_t rows, bool mirrors,
                                             const std::function<Measurer()>& lay_out) {
  const auto shared = std::static_pointer_cast<const AllPairs>(find_or_compute(
      key, [&] { return CacheEntry{std::make_shared<AllPairs>(rows), rows * rows * sizeof(float)}; }));
  std::const_pointer_cast<AllPairs>(shared)->help(mirrors, lay_out);
  return shared;
}

void AllPairs::help(bool mirrors, const std::function<Measurer()>& lay_out) {
  Measurer measure;
  Aligned<float> values;
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return unfinished_ == 0 || !waiting_.empty(); });
    if (unfinished_ == 0) return;
    const std::size_t first = waiting_.back();
    waiting_.pop_back();
    lock.unlock();
    try {
      if (!measure) measure = lay_out();
      measure_batch(measure, first, mirrors, values);
    } catch (...) {
      lock.lock();
      waiting_.push_back(first);
      changed_.notify_all();
      throw;
    }
    lock.lock();
    if (--unfinished_ == 0) changed_.notify_all();
  }
}

void AllPairs::measure_batch(const Measurer& measure, std::size_t first, bool mirrors,
                             Aligned<float>& values) {
  Indices batch = all_indices(std::min(kQueryBatch, rows_ - first));
  for (std::uint32_t& row : batch) row += first;
  if (!mirrors) return measure(batch, &measures_[first * stride_], stride_, 0);
  values.resize(kQueryBatch * stride_);
  measure(batch, values.data(), stride_, first);
  for (std::size_t i = 0; i < batch.size(); ++i)
    std::copy_n(&values[i * stride_ + first], rows_ - first, &measures_[batch[i] * stride_ + first]);
  for (std::size_t later = first + batch.size(); later < rows_; ++later) {
    for (std::size_t i = 0; i < batch.size(); ++i)
      measures_[later * stride_ + first + i] = values[i * stride_ + later];
  }
}

KernelOperands feature_operands(const FeatureMatrix& references, const FeatureMatrix& queries,
                                Measure measure) {
  const FeatureMatrix::Origin* origin = references.origin();
  if (origin != nullptr && queries.origin() != nullptr &&
      &origin->source.data() == &queries.origin()->source.data() &&
      origin->source.rows() <= kMostRowsToPair) {
    const FeatureMatrix& source = origin->source;
    const bool is_dense = source.is_dense();
    return {origin->rows, queries.origin()->rows,
            AllPairs::of(digest_of("all pairs", source.fingerprint(), static_cast<int>(measure)),
                         source.rows(), is_dense, [&] { return feature_measurer(source, source, measure); })};
  }
  const auto lay_out = [=](IndexSpan rows) {
    const bool takes_all = rows.size() == references.rows() && std::ranges::is_sorted(rows);
    return feature_measurer(takes_all ? references : references.take_rows(rows), queries, measure);
  };
  return {all_indices(references.rows()), all_indices(queries.rows()), nullptr, lay_out,
          references.is_dense() && references.columns() >= kFewestCostlyColumns};
}

FeatureMatrix with_pairable_origin(const FeatureMatrix& features) {
  const FeatureMatrix::Origin* origin = features.origin();
  return origin != nullptr && is_worth_pairing(origin->source.rows(), features.rows()) ? features
                                                                                       : features.as_source();
}

}  // namespace seqsweep
