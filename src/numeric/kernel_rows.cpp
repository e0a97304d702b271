#include "numeric/kernel_rows.hpp"

#include <algorithm>

#include "numeric/simd/dense_kernels.hpp"
#include "numeric/simd/svm_kernels.hpp"
#include "seqsweep/cache.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kBatch = 48;
static_assert(kBatch % kRowsAtOnce == 0);

void for_each_batch(IndexSpan rows, auto use) {
  for (std::size_t first = 0; first < rows.size(); first += kBatch)
    use(first, rows.subspan(first, std::min(kBatch, rows.size() - first)));
}

}  // namespace

struct KernelRows::AllPairs {
  std::size_t stride;
  Aligned<float> measures;

  AllPairs(const FeatureMatrix& source, Measure measure) {
    const PairwiseTable table(source, measure, source.storage());
    stride = table.stride();
    measures.resize(source.rows() * stride);
    const bool fills_half = source.storage() == Storage::counts || source.storage() == Storage::reals;
    for_each_batch(all_indices(source.rows()), [&](std::size_t first, IndexSpan batch) {
      table.measure(source, batch, &measures[first * stride], stride, first);
      for (std::size_t earlier = 0; fills_half && earlier < first; ++earlier) {
        for (const std::size_t row : batch)
          measures[row * stride + earlier] = measures[earlier * stride + row];
      }
    });
  }

  [[nodiscard]] std::size_t bytes() const { return std::span(measures).size_bytes(); }
};

FeatureMatrix with_pairable_origin(const FeatureMatrix& features) {
  const FeatureMatrix::Origin* origin = features.origin();
  const bool is_worth_pairing =
      origin != nullptr && origin->source.rows() <= std::min(kMostRowsToPair, 4 * features.rows());
  return is_worth_pairing ? features : features.as_source();
}

KernelRows::KernelRows(const FeatureMatrix& references, const FeatureMatrix& queries,
                       const KernelFunction& kernel)
    : references_(references),
      queries_(queries),
      kernel_(kernel),
      stride_(round_up(references.rows(), kPanelRows)) {
  const FeatureMatrix::Origin* origin = references.origin();
  if (origin != nullptr && queries.origin() != nullptr &&
      &origin->source.data() == &queries.origin()->source.data() &&
      origin->source.rows() <= kMostRowsToPair) {
    pairs_ = cached(digest_of("all pairs", origin->source.fingerprint(), static_cast<int>(kernel.measure())),
                    [&] { return AllPairs(origin->source, kernel.measure()); });
  } else {
    table_.emplace(references, kernel.measure(), queries.storage());
  }
}

const float* KernelRows::source_row(std::size_t query) const {
  return &pairs_->measures[queries_.origin()->rows[query] * pairs_->stride];
}

void KernelRows::measure(IndexSpan rows, float* results) const {
  if (table_) return table_->measure(queries_, rows, results, stride_);
  for (const std::size_t row : rows) {
    std::ranges::transform(references_.origin()->rows, results,
                           [source = source_row(row)](std::size_t place) { return source[place]; });
    results += stride_;
  }
}

void KernelRows::for_each_query(const std::function<void(std::size_t, const float*)>& visit) const {
  Aligned<float> values(std::min(kBatch, queries_.rows()) * stride_);
  Aligned<float> row(stride_);
  for_each_batch(all_indices(queries_.rows()), [&](std::size_t /*first*/, IndexSpan batch) {
    measure(batch, values.data());
    for (std::size_t i = 0; i < batch.size(); ++i) {
      svm_kernels().apply(kernel_, values.data() + i * stride_, stride_, row.data());
      visit(batch[i], row.data());
    }
  });
}

void KernelRows::fill_block(IndexSpan rows, float* block, std::size_t stride) const {
  if (table_) {
    const FeatureMatrix chosen = references_.take_rows(rows);
    PairwiseTable(chosen, kernel_.measure(), chosen.storage())
        .measure(chosen, all_indices(rows.size()), block, stride);
  } else {
    const Indices places = take(references_.origin()->rows, rows);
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
  const bool uses_whole_rows = pairs_ && 2 * stride_ > pairs_->stride;
  const std::size_t width = uses_whole_rows ? pairs_->stride : stride_;
  if (!uses_whole_rows) measures_.resize(kBatch * stride_);
  sums_.assign(width, 0);
  for_each_batch(rows, [&](std::size_t first, IndexSpan batch) {
    if (!uses_whole_rows) measure(batch, measures_.data());
    for (std::size_t start = 0; start < batch.size(); start += kRowsAtOnce) {
      std::array<const float*, kRowsAtOnce> group{};
      std::array<float, kRowsAtOnce> factors{};
      for (std::size_t i = 0; i < kRowsAtOnce; ++i) {
        const std::size_t index = std::min(start + i, batch.size() - 1);
        group[i] = uses_whole_rows ? source_row(batch[index]) : &measures_[index * stride_];
        factors[i] = index == start + i ? weights[first + index] : 0;
      }
      svm_kernels().add_rows(kernel_, group.data(), factors.data(), width, sums_.data());
    }
  });
  const std::uint32_t* places = uses_whole_rows ? references_.origin()->rows.data() : nullptr;
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += sums_[uses_whole_rows ? places[i] : i];
}

}  // namespace seqsweep
