#include "numeric/kernel_rows.hpp"

#include <algorithm>

#include "numeric/simd/dense_kernels.hpp"
#include "numeric/simd/svm_kernels.hpp"

namespace seqsweep {

static_assert(kQueryBatch % kRowsAtOnce == 0);

KernelRows::KernelRows(KernelOperands operands, const KernelFunction& kernel)
    : operands_(std::move(operands)),
      kernel_(kernel),
      stride_(round_up(operands_.references.size(), kPanelRows)),
      measurer_(operands_.pairs ? Measurer() : operands_.lay_out(operands_.references)) {}

const float* KernelRows::source_row(std::size_t query) const {
  return operands_.pairs->row(operands_.queries[query]);
}

void KernelRows::measure(IndexSpan rows, float* results) const {
  if (measurer_) return measurer_(rows, results, stride_, 0);
  for (const std::size_t row : rows) {
    std::ranges::transform(operands_.references, results,
                           [source = source_row(row)](std::size_t place) { return source[place]; });
    results += stride_;
  }
}

void KernelRows::for_each_query(const std::function<void(std::size_t, const float*)>& visit) const {
  Aligned<float> values(std::min(kQueryBatch, operands_.queries.size()) * stride_);
  Aligned<float> row(stride_);
  for_each_batch(all_indices(operands_.queries.size()), kQueryBatch,
                 [&](std::size_t /*first*/, IndexSpan batch) {
                   measure(batch, values.data());
                   for (std::size_t i = 0; i < batch.size(); ++i) {
                     svm_kernels().apply(kernel_, values.data() + i * stride_, stride_, row.data());
                     visit(batch[i], row.data());
                   }
                 });
}

void KernelRows::fill_block(IndexSpan rows, float* block, std::size_t stride) const {
  if (measurer_) {
    operands_.lay_out(rows)(rows, block, stride, 0);
  } else {
    const Indices places = take(operands_.references, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const float* source = source_row(rows[i]);
      for (std::size_t j = i; j < rows.size(); ++j) block[i * stride + j] = source[places[j]];
    }
  }
  // Mirrored either way, since sparse sums are not symmetric in their last bit.
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) block[i * stride + j] = block[j * stride + i];
  }
  svm_kernels().apply(kernel_, block, rows.size() * stride, block);
}

void KernelRows::add_rows(IndexSpan rows, std::span<const float> weights, std::span<double> sums) {
  // Where most of the source is wanted, whole rows are cheaper to run through than to pick from.
  const bool uses_whole_rows = operands_.pairs && 2 * stride_ > operands_.pairs->stride();
  const std::size_t width = uses_whole_rows ? operands_.pairs->stride() : stride_;
  if (!uses_whole_rows) measures_.resize(kQueryBatch * stride_);
  if (measurer_ && operands_.is_costly && !kept_)
    kept_ = std::make_unique<KeptRows>(operands_.queries.size());
  sums_.assign(width, 0);
  Indices missing;
  for_each_batch(rows, kQueryBatch, [&](std::size_t first, IndexSpan batch) {
    std::array<const float*, kQueryBatch> sources{};
    missing.clear();
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (uses_whole_rows) sources[i] = source_row(batch[i]);
      if (kept_) sources[i] = kept_->find(batch[i]);
      if (sources[i] != nullptr) continue;
      sources[i] = &measures_[missing.size() * stride_];
      missing.push_back(batch[i]);
    }
    if (!missing.empty()) measure(missing, measures_.data());
    for (std::size_t start = 0; start < batch.size(); start += kRowsAtOnce) {
      std::array<const float*, kRowsAtOnce> group{};
      std::array<float, kRowsAtOnce> factors{};
      for (std::size_t i = 0; i < kRowsAtOnce; ++i) {
        const std::size_t index = std::min(start + i, batch.size() - 1);
        group[i] = sources[index];
        factors[i] = index == start + i ? weights[first + index] : 0;
      }
      svm_kernels().add_rows(kernel_, group.data(), factors.data(), width, sums_.data());
    }
    for (std::size_t i = 0; kept_ && i < missing.size(); ++i)
      kept_->keep(missing[i], {&measures_[i * stride_], stride_});
  });
  const std::uint32_t* places = uses_whole_rows ? operands_.references.data() : nullptr;
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += sums_[uses_whole_rows ? places[i] : i];
}

}  // namespace seqsweep
