#include "numeric/simd/moment_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/moment_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

HWY_INLINE Doubles load_wide(const float* values) {
  return hn::PromoteTo(kDoubles, hn::Load(kHalfFloats, values));
}

HWY_INLINE Doubles load_wide(const std::uint16_t* values) {
  const hn::Rebind<std::uint16_t, hn::ScalableTag<double>> narrow;
  const hn::Rebind<std::int32_t, hn::ScalableTag<double>> whole;
  return hn::PromoteTo(kDoubles, hn::PromoteTo(whole, hn::Load(narrow, values)));
}

/// Several rows at once, so that the sums are loaded and stored less often.
template <std::size_t kRows, class Number>
void add_rows(const Number* values, std::size_t stride, IndexSpan rows, const float* weights,
              const double* origin, double* sums, double* squares) {
  for (; rows.size() >= kRows; rows = rows.subspan(kRows)) {
    std::array<const Number*, kRows> starts;
    std::array<Doubles, kRows> factors;
    for (std::size_t i = 0; i < kRows; ++i) {
      starts[i] = values + rows[i] * stride;
      factors[i] = hn::Set(kDoubles, weights[rows[i]]);
    }
    for (std::size_t column = 0; column < stride; column += kDoubleLanes) {
      Doubles sum = hn::LoadU(kDoubles, sums + column);
      Doubles square = hn::LoadU(kDoubles, squares + column);
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < kRows; ++i) {
        const Doubles value = load_wide(starts[i] + column) - hn::LoadU(kDoubles, origin + column);
        sum += factors[i] * value;
        square += factors[i] * value * value;
      }
      hn::StoreU(sum, kDoubles, sums + column);
      hn::StoreU(square, kDoubles, squares + column);
    }
  }
  if constexpr (kRows > 1) add_rows<1>(values, stride, rows, weights, origin, sums, squares);
}

void add_moments(const FeatureData& matrix, IndexSpan rows, const float* weights, const double* origin,
                 double* sums, double* squares) {
  if (matrix.storage == Storage::counts) {
    add_rows<4>(matrix.counts.data(), matrix.stride, rows, weights, origin, sums, squares);
  } else {
    add_rows<4>(matrix.reals.data(), matrix.stride, rows, weights, origin, sums, squares);
  }
}

const MomentKernels* kernel_table() {
  static constexpr MomentKernels kTable{add_moments};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(MomentKernels, moment_kernels)
#endif
