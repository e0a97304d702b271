#include "numeric/simd/row_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/row_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

// Each kernel takes as many strips of kColumns as fit, and leaves the rest to narrower strips.
constexpr std::size_t kWidestStrip = 8 * kFloatLanes;

template <std::size_t kColumns>
HWY_INLINE void gather_strips(const float* table, const ChosenRows& chosen, const float* weights, float* sum,
                              std::size_t first) {
  const hn::CappedTag<float, kColumns> tag;
  constexpr std::size_t kLanes = hn::MaxLanes(tag);
  constexpr std::size_t kVectors = kColumns / kLanes;
  constexpr std::size_t kWays = 8 / kVectors;  // Rows at a time, so that their additions overlap.
  const auto [rows, stride, width] = chosen;
  for (; first + kColumns <= width; first += kColumns) {
    std::array<hn::Vec<decltype(tag)>, 8> totals;
    HWY_UNROLL(8)
    for (auto& total : totals) total = hn::Zero(tag);
    std::size_t i = 0;
    for (; i + kWays <= rows.size(); i += kWays) {
      HWY_UNROLL(8)
      for (std::size_t j = 0; j < 8; ++j) {
        const float* values = table + rows[i + j / kVectors] * stride + first + j % kVectors * kLanes;
        totals[j] = hn::MulAdd(hn::LoadU(tag, values), hn::Set(tag, weights[i + j / kVectors]), totals[j]);
      }
    }
    for (; i < rows.size(); ++i) {
      HWY_UNROLL(8)
      for (std::size_t j = 0; j < kVectors; ++j) {
        const float* values = table + rows[i] * stride + first + j * kLanes;
        totals[j] = hn::MulAdd(hn::LoadU(tag, values), hn::Set(tag, weights[i]), totals[j]);
      }
    }
    HWY_UNROLL(8)
    for (std::size_t j = 7; j >= kVectors; --j) totals[j - kVectors] += totals[j];
    HWY_UNROLL(8)
    for (std::size_t j = 0; j < kVectors; ++j)
      hn::StoreU(hn::LoadU(tag, sum + first + j * kLanes) + totals[j], tag, sum + first + j * kLanes);
  }
  if constexpr (kColumns > 1) {
    if (first < width) gather_strips<kColumns / 2>(table, chosen, weights, sum, first);
  }
}

void gather(const float* table, const ChosenRows& chosen, const float* weights, float* sum) {
  gather_strips<kWidestStrip>(table, chosen, weights, sum, 0);
}

template <std::size_t kColumns>
HWY_INLINE void scatter_strips(float* table, const ChosenRows& chosen, const float* weights,
                               const float* change, std::size_t first) {
  const hn::CappedTag<float, kColumns> tag;
  constexpr std::size_t kLanes = hn::MaxLanes(tag);
  const auto [rows, stride, width] = chosen;
  for (; first + kColumns <= width; first += kColumns) {
    std::array<hn::Vec<decltype(tag)>, kColumns / kLanes> changes;
    HWY_UNROLL(8)
    for (std::size_t j = 0; j < kColumns / kLanes; ++j)
      changes[j] = hn::LoadU(tag, change + first + j * kLanes);
    const std::size_t count = rows.size();
    HWY_UNROLL(2)
    for (std::size_t i = 0; i < count; ++i) {
      float* values = table + rows[i] * stride + first;
      const auto weight = hn::Set(tag, weights[i]);
      HWY_UNROLL(8)
      for (std::size_t j = 0; j < kColumns / kLanes; ++j)
        hn::StoreU(hn::MulAdd(changes[j], weight, hn::LoadU(tag, values + j * kLanes)), tag,
                   values + j * kLanes);
    }
  }
  if constexpr (kColumns > 1) {
    if (first < width) scatter_strips<kColumns / 2>(table, chosen, weights, change, first);
  }
}

void scatter(float* table, const ChosenRows& chosen, const float* weights, const float* change) {
  scatter_strips<kWidestStrip>(table, chosen, weights, change, 0);
}

template <std::size_t kColumns>
HWY_INLINE float product_of_strips(const float* row, const float* vector, std::size_t width) {
  const hn::CappedTag<float, kColumns> tag;
  constexpr std::size_t kLanes = hn::MaxLanes(tag);
  const std::size_t whole = width / kColumns * kColumns;
  float product = 0;
  if (whole > 0) {
    std::array<hn::Vec<decltype(tag)>, kColumns / kLanes> totals;
    HWY_UNROLL(4)
    for (auto& total : totals) total = hn::Zero(tag);
    for (std::size_t first = 0; first < whole; first += kColumns) {
      HWY_UNROLL(4)
      for (std::size_t j = 0; j < kColumns / kLanes; ++j) {
        totals[j] = hn::MulAdd(hn::LoadU(tag, row + first + j * kLanes),
                               hn::LoadU(tag, vector + first + j * kLanes), totals[j]);
      }
    }
    HWY_UNROLL(4)
    for (std::size_t j = 1; j < kColumns / kLanes; ++j) totals[0] += totals[j];
    product = hn::GetLane(hn::SumOfLanes(tag, totals[0]));
  }
  if constexpr (kColumns > 1) {
    if (whole < width) product += product_of_strips<kColumns / 2>(row + whole, vector + whole, width - whole);
  }
  return product;
}

void multiply(const float* table, const ChosenRows& chosen, const float* vector, float* products) {
  for (const std::size_t row : chosen.rows)
    *products++ += product_of_strips<4 * kFloatLanes>(table + row * chosen.stride, vector, chosen.width);
}

const RowKernels* kernel_table() {
  static constexpr RowKernels kTable{gather, scatter, multiply};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(RowKernels, row_kernels)
#endif
