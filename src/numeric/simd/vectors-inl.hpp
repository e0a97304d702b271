// Helpers for every kernel file. Highway compiles this once for each instruction set.
#if defined(SEQSWEEP_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SEQSWEEP_VECTORS_INL
#undef SEQSWEEP_VECTORS_INL
#else
#define SEQSWEEP_VECTORS_INL
#endif

#include <hwy/highway.h>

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

/// Bit i is lane i.
template <class Tag>
HWY_INLINE std::uint64_t mask_bits(Tag tag, hn::Mask<Tag> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
