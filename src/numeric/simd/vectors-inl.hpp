// Helpers for every kernel file. Highway compiles this once for each instruction set.
#if defined(SEQSWEEP_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SEQSWEEP_VECTORS_INL
#undef SEQSWEEP_VECTORS_INL
#else
#define SEQSWEEP_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstring>
#include <numbers>

/// Defines `function`, which returns the kernel_table() of the instruction set in use.
#define SEQSWEEP_DISPATCH(Table, function)        \
  namespace seqsweep {                            \
  HWY_EXPORT(kernel_table);                       \
  const Table& function() {                       \
    return *HWY_DYNAMIC_DISPATCH(kernel_table)(); \
  }                                               \
  }

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kFloats;
inline constexpr hn::ScalableTag<double> kDoubles;
inline constexpr hn::ScalableTag<std::uint8_t> kBytes;
inline constexpr hn::ScalableTag<std::uint32_t> kIndices;
inline constexpr hn::ScalableTag<std::uint64_t> kWords;
inline constexpr hn::Rebind<float, hn::ScalableTag<double>> kHalfFloats;

inline constexpr std::size_t kFloatLanes = hn::MaxLanes(kFloats);
inline constexpr std::size_t kDoubleLanes = hn::MaxLanes(kDoubles);
inline constexpr std::size_t kByteLanes = hn::MaxLanes(kBytes);

using Floats = hn::Vec<hn::ScalableTag<float>>;
using Doubles = hn::Vec<hn::ScalableTag<double>>;
using ByteVector = hn::Vec<hn::ScalableTag<std::uint8_t>>;
using Words = hn::Vec<hn::ScalableTag<std::uint64_t>>;

HWY_INLINE float sum_of(Floats values) {
  return hn::GetLane(hn::SumOfLanes(kFloats, values));
}

HWY_INLINE void add_to_doubles(Floats values, double* sums) {
  const Doubles lower = hn::PromoteTo(kDoubles, hn::LowerHalf(kHalfFloats, values));
  const Doubles upper = hn::PromoteTo(kDoubles, hn::UpperHalf(kHalfFloats, values));
  hn::StoreU(hn::LoadU(kDoubles, sums) + lower, kDoubles, sums);
  hn::StoreU(hn::LoadU(kDoubles, sums + kDoubleLanes) + upper, kDoubles, sums + kDoubleLanes);
}

/// 2^x for x <= 0, within 2e-7 of its value. It takes half the instructions of Highway's general Exp.
HWY_INLINE Floats power_of_two(Floats x) {
  const Floats rounder = hn::Set(kFloats, 0x1.8p23F);
  x = hn::Max(x, hn::Set(kFloats, -100));
  const Floats shifted = x + rounder;
  const Floats fraction = x - (shifted - rounder);
  Floats power = hn::Set(kFloats, 1.3264727e-3F);
  // NOLINTNEXTLINE(modernize-use-std-numbers): a minimax fit, in which one term only resembles ln 2.
  for (const float coefficient : {9.6715129e-3F, 5.5507336e-2F, 2.4022242e-1F, 6.9314698e-1F, 1.0F}) {
    power = hn::MulAdd(power, fraction, hn::Set(kFloats, coefficient));
  }
  return hn::BitCast(kFloats,
                     hn::BitCast(kIndices, power) + hn::ShiftLeft<23>(hn::BitCast(kIndices, shifted)));
}

/// e^x for x <= 0.
HWY_INLINE Floats decay(Floats x) {
  return power_of_two(x * hn::Set(kFloats, std::numbers::log2e_v<float>));
}

HWY_INLINE Floats hyperbolic_tangent(Floats x) {
  const Floats one = hn::Set(kFloats, 1);
  const Floats small = decay(hn::Abs(x) * hn::Set(kFloats, -2));
  return hn::CopySign((one - small) / (one + small), x);
}

/// Bit i is lane i.
template <class Tag>
HWY_INLINE std::uint64_t mask_bits(Tag tag, hn::Mask<Tag> mask) {
  // Read back in the width that was stored, or the load would stall.
  constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  std::array<std::uint8_t, 8> bytes;
  hn::StoreMaskBits(tag, mask, bytes.data());
  hwy::UnsignedFromSize<(kLanes + 7) / 8> bits = 0;
  std::memcpy(&bits, bytes.data(), sizeof bits);
  return bits;
}

}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
