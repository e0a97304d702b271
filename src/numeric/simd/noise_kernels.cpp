#include "numeric/simd/noise_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/noise_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

using Counters = hn::Vec<hn::ScalableTag<std::uint32_t>>;

constexpr std::uint32_t kGoldenStep = 0x9e3779b9;

HWY_INLINE Counters counters_from(std::size_t first) {
  return hn::Iota(kIndices, static_cast<std::uint32_t>(first)) * hn::Set(kIndices, kGoldenStep);
}

/// Uniform over all 32-bit integers. The multipliers are those of MurmurHash3's last step.
HWY_INLINE auto scrambled(std::uint64_t key, Counters counters) {
  Counters bits = counters + hn::Set(kIndices, static_cast<std::uint32_t>(key));
  bits = (bits ^ hn::ShiftRight<16>(bits)) * hn::Set(kIndices, 0x85ebca6b);
  bits ^= hn::Set(kIndices, static_cast<std::uint32_t>(key >> 32));
  bits = (bits ^ hn::ShiftRight<13>(bits)) * hn::Set(kIndices, 0xc2b2ae35);
  return hn::BitCast(hn::ScalableTag<std::int32_t>(), bits);
}

void drop(std::uint64_t key, float rate, const float* inputs, std::size_t count, float* outputs) {
  const auto least_kept =
      hn::Set(hn::ScalableTag<std::int32_t>(), static_cast<std::int32_t>((rate - 0.5) * 0x1p32));
  const Floats gain = hn::Set(kFloats, 1 / (1 - rate));
  Counters counters = counters_from(0);
  for (std::size_t i = 0; i < count; i += kFloatLanes) {
    const auto is_dropped = hn::RebindMask(kFloats, scrambled(key, counters) < least_kept);
    hn::Store(hn::IfThenZeroElse(is_dropped, hn::Load(kFloats, inputs + i) * gain), kFloats, outputs + i);
    counters += hn::Set(kIndices, static_cast<std::uint32_t>(kFloatLanes * kGoldenStep));
  }
}

void sum_vectors(std::span<const std::uint64_t> keys, float scale, std::size_t count, float* sum) {
  for (std::size_t i = 0; i < count; i += kFloatLanes) {
    const Counters counters = counters_from(i);
    Floats total = hn::Zero(kFloats);
    for (const std::uint64_t key : keys) total += hn::ConvertTo(kFloats, scrambled(key, counters));
    hn::StoreU(total * hn::Set(kFloats, scale * 0x1p-31F), kFloats, sum + i);
  }
}

const NoiseKernels* kernel_table() {
  static constexpr NoiseKernels kTable{drop, sum_vectors};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(NoiseKernels, noise_kernels)
#endif
