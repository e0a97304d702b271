#include "numeric/simd/loss_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/loss_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

double cross_entropy(const LossTargets& targets, const float* logits, float* gradient) {
  const auto [labels, weights, rows, classes] = targets;
  HWY_ALIGN std::array<double, kFloatLanes> losses{};
  for (std::size_t first = 0; first < rows; first += kFloatLanes) {
    const auto label = hn::LoadU(kIndices, labels + first);
    const Floats weight = hn::LoadU(kFloats, weights + first);
    Floats highest = hn::LoadU(kFloats, logits + first);
    for (std::size_t i = 1; i < classes; ++i)
      highest = hn::Max(highest, hn::LoadU(kFloats, logits + i * rows + first));
    Floats total = hn::Zero(kFloats);
    Floats true_logit = hn::Zero(kFloats);
    for (std::uint32_t i = 0; i < classes; ++i) {
      const Floats logit = hn::LoadU(kFloats, logits + i * rows + first) - highest;
      const Floats odds = decay(logit);
      true_logit = hn::IfThenElse(hn::RebindMask(kFloats, label == hn::Set(kIndices, i)), logit, true_logit);
      total += odds;
      hn::StoreU(odds, kFloats, gradient + i * rows + first);
    }
    const Floats scale = weight / total;
    for (std::uint32_t i = 0; i < classes; ++i) {
      const Floats truth = hn::IfThenElseZero(hn::RebindMask(kFloats, label == hn::Set(kIndices, i)), total);
      hn::StoreU((hn::LoadU(kFloats, gradient + i * rows + first) - truth) * scale, kFloats,
                 gradient + i * rows + first);
    }
    add_to_doubles(weight * (hn::Log(kFloats, total) - true_logit), losses.data());
  }
  double loss = 0;
  for (const double part : losses) loss += part;
  return loss;
}

const LossKernels* kernel_table() {
  static constexpr LossKernels kTable{cross_entropy};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(LossKernels, loss_kernels)
#endif
