#include "numeric/simd/hinge_kernels.hpp"

#include "numeric/bit_places.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/hinge_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

/// The rows' state after a step, a vector at a time. It holds plain pointers, so that stores do not make
/// the compiler fetch them again.
class Trial {
 public:
  Trial(const HingeRows& rows, float step)
      : sign_(rows.sign.data()),
        cap_(rows.cap.data()),
        shortfall_(rows.shortfall.data()),
        direction_(rows.direction.data()),
        anchor_(rows.anchor.data()),
        multiplier_(rows.multiplier.data()),
        step_(step),
        penalty_(rows.penalty) {}

  struct Rows {
    Floats sign;
    Floats cap;
    Floats signed_direction;
    Floats shortfall;
    Floats multiplier;
    Floats rise;  // Of the multiplier.
    hn::Mask<hn::ScalableTag<float>> is_curved;
  };

  [[nodiscard]] HWY_INLINE Rows at(std::size_t first) const {
    const Floats zero = hn::Zero(kFloats);
    const Floats sign = hn::Load(kFloats, sign_ + first);
    const Floats cap = hn::Load(kFloats, cap_ + first);
    const Floats direction = sign * hn::Load(kFloats, direction_ + first);
    const Floats shortfall =
        hn::NegMulAdd(hn::Set(kFloats, step_), direction, hn::Load(kFloats, shortfall_ + first));
    const Floats free = hn::MulAdd(hn::Set(kFloats, penalty_), shortfall, hn::Load(kFloats, anchor_ + first));
    const Floats multiplier = hn::Min(hn::Max(free, zero), cap);
    return {sign,
            cap,
            direction,
            shortfall,
            multiplier,
            multiplier - hn::Load(kFloats, multiplier_ + first),
            hn::And(free > zero, free < cap)};
  }

 private:
  const float* sign_;
  const float* cap_;
  const float* shortfall_;
  const float* direction_;
  const float* anchor_;
  const float* multiplier_;
  float step_;
  float penalty_;
};

HingeTotals move(HingeRows& rows, float step) {
  const Trial trial(rows, step);
  float* const shortfalls = rows.shortfall.data();
  float* const multipliers = rows.multiplier.data();
  float* const changes = rows.change.data();
  std::uint32_t* changed = rows.changed.data();
  std::uint32_t* curved = rows.curved.data();
  const Floats zero = hn::Zero(kFloats);
  Floats loss = zero;
  Floats slackness = zero;
  Floats total_change = zero;
  for (std::uint32_t first = 0, count = rows.sign.size(); first < count; first += kHingeBlock) {
    std::uint64_t changed_bits = 0;
    std::uint64_t curved_bits = 0;
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < kHingeBlock; lane += kFloatLanes) {
      const Trial::Rows next = trial.at(first + lane);
      const Floats change = next.rise * next.sign;
      const Floats hinge = hn::Max(next.shortfall, zero) * next.cap;
      loss += hinge;
      slackness += hn::NegMulAdd(next.multiplier, next.shortfall, hinge);
      total_change += change;
      hn::Store(next.shortfall, kFloats, shortfalls + first + lane);
      hn::Store(next.multiplier, kFloats, multipliers + first + lane);
      hn::Store(change, kFloats, changes + first + lane);
      changed_bits |= mask_bits(kFloats, next.rise != zero) << lane;
      curved_bits |= mask_bits(kFloats, next.is_curved) << lane;
    }
    changed = append_places<8>(changed_bits, first, changed);
    curved = append_places<8>(curved_bits, first, curved);
  }
  return {sum_of(loss), sum_of(slackness), sum_of(total_change), IndexSpan(rows.changed.data(), changed),
          IndexSpan(rows.curved.data(), curved)};
}

HingeSlope slope_at(const HingeRows& rows, float step) {
  const Trial trial(rows, step);
  Floats descent = hn::Zero(kFloats);
  Floats curvature = hn::Zero(kFloats);
  for (std::size_t i = 0, count = rows.sign.size(); i < count; i += kFloatLanes) {
    const Trial::Rows next = trial.at(i);
    descent = hn::MulAdd(next.rise, next.signed_direction, descent);
    curvature = hn::MulAdd(hn::IfThenElseZero(next.is_curved, next.signed_direction), next.signed_direction,
                           curvature);
  }
  return {sum_of(descent), rows.penalty * sum_of(curvature)};
}

const HingeKernels* kernel_table() {
  static constexpr HingeKernels kTable{move, slope_at};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(HingeKernels, hinge_kernels)
#endif
