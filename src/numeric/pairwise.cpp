#include "numeric/pairwise.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/simd/bit_kernels.hpp"
#include "numeric/simd/dense_kernels.hpp"

namespace seqsweep {
namespace {

double term(Measure measure, double a, double b) {
  if (measure == Measure::product) return a * b;
  if (measure == Measure::squared_distance) return (a - b) * (a - b);
  return measure == Measure::manhattan ? std::abs(a - b) : static_cast<double>(a != b);
}

}  // namespace

PairwiseTable::PairwiseTable(const FeatureMatrix& references, Measure measure, Storage query_storage)
    : measure_(measure),
      storage_(std::max(references.storage(), query_storage)),
      stride_(round_up(references.rows(), kPanelRows)) {
  const FeatureData& data = references.data();
  if (storage_ == Storage::bits) {
    words_.resize(data.stride * stride_);
    for (std::size_t i = 0; i < data.bits.size(); ++i)
      words_[i % data.stride * stride_ + i / data.stride] = data.bits[i];
  } else if (storage_ == Storage::sparse) {
    against_zero_.resize(data.rows);
    for (std::uint32_t row = 0; row < data.rows; ++row) {
      references.for_each_nonzero(row, [&](std::size_t column, float value) {
        postings_.push_back({static_cast<std::uint32_t>(column), row, value});
        against_zero_[row] += term(measure, 0, value);
      });
    }
    std::ranges::stable_sort(postings_, {}, &Posting::column);
  } else {
    panels_.resize(stride_ * data.columns);
    std::vector<float> values(data.columns);
    for (std::size_t row = 0; row < data.rows; ++row) {
      references.copy_row(row, values.data());
      const std::size_t start = (row - row % kPanelRows) * data.columns + row % kPanelRows;
      for (std::size_t column = 0; column < data.columns; ++column)
        panels_[start + column * kPanelRows] = values[column];
    }
  }
}

void PairwiseTable::measure(const FeatureMatrix& queries, IndexSpan rows, float* results,
                            std::size_t result_stride, std::size_t first_needed) const {
  if (storage_ != Storage::bits && storage_ != Storage::sparse) {
    return measure_dense(queries, rows, results, result_stride, first_needed);
  }
  const FeatureData& data = queries.data();
  for (const std::size_t row : rows) {
    if (storage_ == Storage::sparse) {
      measure_sparse(queries, row, results);
    } else {
      bit_kernels().count_pairs(data.bits.data() + row * data.stride, data.stride, words_.data(), stride_,
                                measure_ == Measure::product, results);
    }
    results += result_stride;
  }
}

void PairwiseTable::measure_dense(const FeatureMatrix& queries, IndexSpan rows, float* results,
                                  std::size_t result_stride, std::size_t first_needed) const {
  // Enough queries to pay for bringing each panel into cache.
  constexpr std::size_t kBatch = 48;
  const std::size_t columns = queries.columns();
  std::vector<float> values(std::min(kBatch, rows.size()) * columns);
  std::vector<const float*> batch;
  for (std::size_t first = 0; first < rows.size(); first += kBatch) {
    batch.clear();
    for (const std::size_t row : rows.subspan(first, std::min(kBatch, rows.size() - first))) {
      float* copy = values.data() + batch.size() * columns;
      queries.copy_row(row, copy);
      batch.push_back(copy);
    }
    for (std::size_t panel = first_needed - first_needed % kPanelRows; panel < stride_; panel += kPanelRows) {
      dense_kernels().measure_panel(measure_, batch, panels_.data() + panel * columns, columns,
                                    results + first * result_stride + panel, result_stride);
    }
  }
}

// Starts as if the two rows shared no column, and corrects for those they do share.
void PairwiseTable::measure_sparse(const FeatureMatrix& queries, std::size_t row, float* results) const {
  std::vector<double> sums = against_zero_;
  double query_against_zero = 0;
  auto posting = postings_.begin();
  queries.for_each_nonzero(row, [&](std::size_t column, float value) {
    const double alone = term(measure_, value, 0);
    query_against_zero += alone;
    posting = std::ranges::lower_bound(posting, postings_.end(), column, {}, &Posting::column);
    for (; posting != postings_.end() && posting->column == column; ++posting) {
      sums[posting->row] += term(measure_, value, posting->value) - alone - term(measure_, 0, posting->value);
    }
  });
  std::ranges::transform(sums, results,
                         [&](double sum) { return static_cast<float>(sum + query_against_zero); });
}

}  // namespace seqsweep
