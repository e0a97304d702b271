#include "numeric/simd/hinge_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/hinge_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

struct Trial {
  Floats signed_direction;
  Floats shortfall;
  Floats multiplier;
  hn::Mask<hn::ScalableTag<float>> is_curved;
};

HWY_INLINE Trial try_step(const HingeRows& rows, std::size_t first, float step) {
  const Floats direction = hn::Load(kFloats, &rows.sign[first]) * hn::Load(kFloats, &rows.direction[first]);
  const Floats shortfall =
      hn::NegMulAdd(hn::Set(kFloats, step), direction, hn::Load(kFloats, &rows.shortfall[first]));
  const Floats free =
      hn::MulAdd(hn::Set(kFloats, rows.penalty), shortfall, hn::Load(kFloats, &rows.anchor[first]));
  const Floats cap = hn::Load(kFloats, &rows.cap[first]);
  const Floats zero = hn::Zero(kFloats);
  return {direction, shortfall, hn::Min(hn::Max(free, zero), cap), hn::And(free > zero, free < cap)};
}

HingeTotals move(HingeRows& rows, float step) {
  const Floats zero = hn::Zero(kFloats);
  Floats loss = zero;
  Floats slackness = zero;
  Floats total_change = zero;
  std::size_t changed = 0;
  std::size_t curved = 0;
  auto indices = hn::Iota(kIndices, 0);
  for (std::size_t i = 0, count = rows.sign.size(); i < count; i += kFloatLanes) {
    const Trial trial = try_step(rows, i, step);
    const Floats change =
        (trial.multiplier - hn::Load(kFloats, &rows.multiplier[i])) * hn::Load(kFloats, &rows.sign[i]);
    const Floats hinge = hn::Max(trial.shortfall, zero) * hn::Load(kFloats, &rows.cap[i]);
    loss += hinge;
    slackness += hn::NegMulAdd(trial.multiplier, trial.shortfall, hinge);
    total_change += change;
    hn::Store(trial.shortfall, kFloats, &rows.shortfall[i]);
    hn::Store(trial.multiplier, kFloats, &rows.multiplier[i]);
    hn::Store(change, kFloats, &rows.change[i]);
    changed += hn::CompressStore(indices, hn::RebindMask(kIndices, change != zero), kIndices,
                                 &rows.changed[changed]);
    curved +=
        hn::CompressStore(indices, hn::RebindMask(kIndices, trial.is_curved), kIndices, &rows.curved[curved]);
    indices += hn::Set(kIndices, kFloatLanes);
  }
  return {sum_of(loss), sum_of(slackness), sum_of(total_change), changed, curved};
}

HingeSlope slope_at(const HingeRows& rows, float step) {
  Floats descent = hn::Zero(kFloats);
  Floats curvature = hn::Zero(kFloats);
  for (std::size_t i = 0, count = rows.sign.size(); i < count; i += kFloatLanes) {
    const Trial trial = try_step(rows, i, step);
    // Relative to the current multipliers: the full sum would cancel against the weights' term.
    descent = hn::MulAdd(trial.multiplier - hn::Load(kFloats, &rows.multiplier[i]), trial.signed_direction,
                         descent);
    curvature = hn::MulAdd(hn::IfThenElseZero(trial.is_curved, trial.signed_direction),
                           trial.signed_direction, curvature);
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
namespace seqsweep {
HWY_EXPORT(kernel_table);
const HingeKernels& hinge_kernels() {
  return *HWY_DYNAMIC_DISPATCH(kernel_table)();
}
}  // namespace seqsweep
#endif
