#include "numeric/simd/convolution_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/convolution_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

template <std::size_t kColumns, std::size_t kRows>
HWY_INLINE void multiply_tile(const StridedProduct& product, std::size_t row, std::size_t column) {
  const hn::CappedTag<float, kColumns> tag;
  constexpr std::size_t kLanes = hn::MaxLanes(tag);
  constexpr std::size_t kVectors = kColumns / kLanes;
  constexpr std::size_t kSums = kRows * kVectors;
  std::array<hn::Vec<decltype(tag)>, kSums> sums;
  HWY_UNROLL(12)
  for (auto& sum : sums) sum = hn::Zero(tag);
  const float* left = product.left + row * product.left_row_stride;
  const float* right = product.right + column;
  for (std::size_t term = product.depth; term > 0;
       --term, left += product.left_term_stride, right += product.right_stride) {
    HWY_UNROLL(12)
    for (std::size_t i = 0; i < kSums; ++i) {
      sums[i] = hn::MulAdd(hn::Set(tag, left[i / kVectors * product.left_row_stride]),
                           hn::LoadU(tag, right + i % kVectors * kLanes), sums[i]);
    }
  }
  float* result = product.result + row * product.result_stride + column;
  if (product.start == nullptr) {
    HWY_UNROLL(12)
    for (std::size_t i = 0; i < kSums; ++i)
      hn::StoreU(sums[i], tag, result + i / kVectors * product.result_stride + i % kVectors * kLanes);
    return;
  }
  const float* start = product.start + row * product.start_stride + column;
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < kSums; ++i) {
    hn::StoreU(sums[i] + hn::LoadU(tag, start + i / kVectors * product.start_stride + i % kVectors * kLanes),
               tag, result + i / kVectors * product.result_stride + i % kVectors * kLanes);
  }
}

/// Six rows by two vectors fill the registers of AVX2. Left-over rows take lower tiles.
template <std::size_t kColumns, std::size_t kRows = 6>
HWY_NOINLINE void multiply_tiles(const StridedProduct& given, std::size_t first_column,
                                 std::size_t end_column, std::size_t first_row = 0) {
  const StridedProduct product = given;
  const std::size_t end_row = first_row + (product.rows - first_row) / kRows * kRows;
  for (std::size_t column = first_column; column < end_column && first_row < end_row; column += kColumns) {
    for (std::size_t row = first_row; row < end_row; row += kRows)
      multiply_tile<kColumns, kRows>(product, row, column);
  }
  if constexpr (kRows > 1) {
    if (end_row < product.rows)
      multiply_tiles<kColumns, kRows == 6 ? 4 : kRows - 1>(given, first_column, end_column, end_row);
  }
}

template <std::size_t kColumns>
void multiply_strips(const StridedProduct& product, std::size_t first) {
  const std::size_t end = first + (product.columns - first) / kColumns * kColumns;
  if (first < end) multiply_tiles<kColumns>(product, first, end);
  if constexpr (kColumns > 1) multiply_strips<kColumns / 2>(product, end);
}

void multiply(const StridedProduct& product) {
  multiply_strips<2 * kFloatLanes>(product, 0);
}

template <std::size_t kLanes = kFloatLanes>
void pool_from(std::size_t first, PoolShape shape, const float* inputs, float* largest,
               std::uint32_t* winners) {
  const hn::CappedTag<float, kLanes> tag;
  const hn::RebindToUnsigned<decltype(tag)> places;
  const auto [windows, width, channels] = shape;
  for (; first + kLanes <= channels; first += kLanes) {
    const float* input = inputs + first;
    for (std::size_t at = first; at < windows * channels; at += channels) {
      auto best = hn::LoadU(tag, input);
      auto winner = hn::Zero(places);
      input += channels;
      for (std::uint32_t place = 1; place < width; ++place, input += channels) {
        const auto value = hn::LoadU(tag, input);
        winner = hn::IfThenElse(hn::RebindMask(places, value > best), hn::Set(places, place), winner);
        best = hn::Max(best, value);
      }
      hn::StoreU(best, tag, largest + at);
      hn::StoreU(winner, places, winners + at);
    }
  }
  if constexpr (kLanes > 1) pool_from<1>(first, shape, inputs, largest, winners);
}

void pool(const PoolShape& shape, const float* inputs, float* largest, std::uint32_t* winners) {
  pool_from(0, shape, inputs, largest, winners);
}

template <std::size_t kLanes = kFloatLanes>
void unpool_from(std::size_t first, PoolShape shape, const float* gradient, const std::uint32_t* winners,
                 float* spread) {
  const hn::CappedTag<float, kLanes> tag;
  const hn::RebindToUnsigned<decltype(tag)> places;
  const auto [windows, width, channels] = shape;
  for (; first + kLanes <= channels; first += kLanes) {
    float* target = spread + first;
    for (std::size_t at = first; at < windows * channels; at += channels) {
      const auto value = hn::LoadU(tag, gradient + at);
      const auto winner = hn::LoadU(places, winners + at);
      for (std::uint32_t place = 0; place < width; ++place, target += channels)
        hn::StoreU(hn::IfThenElseZero(hn::RebindMask(tag, winner == hn::Set(places, place)), value), tag,
                   target);
    }
  }
  if constexpr (kLanes > 1) unpool_from<1>(first, shape, gradient, winners, spread);
}

void unpool(const PoolShape& shape, const float* gradient, const std::uint32_t* winners, float* spread) {
  unpool_from(0, shape, gradient, winners, spread);
}

const ConvolutionKernels* kernel_table() {
  static constexpr ConvolutionKernels kTable{multiply, pool, unpool};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(ConvolutionKernels, convolution_kernels)
#endif
