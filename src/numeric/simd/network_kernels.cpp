#include "numeric/simd/network_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/network_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats activated(Activation activation, Floats x) {
  const Floats half = hn::Set(kFloats, 0.5F);
  if (activation == Activation::relu) return hn::Max(hn::Zero(kFloats), x);
  if (activation == Activation::tanh) return hyperbolic_tangent(x);
  if (activation == Activation::sigmoid) return hn::MulAdd(hyperbolic_tangent(x * half), half, half);
  return activation == Activation::softsign ? x / (hn::Abs(x) + hn::Set(kFloats, 1)) : x;
}

HWY_INLINE Floats slope(Activation activation, Floats y) {
  const Floats one = hn::Set(kFloats, 1);
  if (activation == Activation::relu) return hn::IfThenElseZero(y > hn::Zero(kFloats), one);
  if (activation == Activation::tanh) return hn::NegMulAdd(y, y, one);
  if (activation == Activation::sigmoid) return y * (one - y);
  return activation == Activation::softsign ? (one - hn::Abs(y)) * (one - hn::Abs(y)) : one;
}

void activate(Activation activation, const float* inputs, std::size_t count, float* outputs) {
  for (std::size_t i = 0; i < count; i += kFloatLanes)
    hn::Store(activated(activation, hn::Load(kFloats, inputs + i)), kFloats, outputs + i);
}

void pass_back(Activation activation, const float* outputs, std::size_t count, float* gradient) {
  for (std::size_t i = 0; i < count; i += kFloatLanes) {
    hn::Store(hn::Load(kFloats, gradient + i) * slope(activation, hn::Load(kFloats, outputs + i)), kFloats,
              gradient + i);
  }
}

float sum(const float* values, std::size_t count) {
  Floats total = hn::Zero(kFloats);
  for (std::size_t i = 0; i < count; i += kFloatLanes) total += hn::Load(kFloats, values + i);
  return sum_of(total);
}

/// The weights and state of a dead unit decay towards subnormal numbers, which some CPUs are very slow with.
HWY_INLINE Floats flushed(Floats values, float least) {
  return hn::IfThenZeroElse(hn::Abs(values) < hn::Set(kFloats, least), values);
}

HWY_INLINE Floats blend(Floats old, Floats fresh, float memory) {
  return hn::MulAdd(old, hn::Set(kFloats, memory), fresh * hn::Set(kFloats, 1 - memory));
}

/// Updates the state, and returns what is to be taken off the parameters, before the rate.
HWY_INLINE Floats direction(const DescentStep& step, Floats gradient, Floats& first, Floats& second) {
  const Floats epsilon = hn::Set(kFloats, step.epsilon);
  if (step.rule == Descent::sgd) {
    first = hn::MulAdd(first, hn::Set(kFloats, step.first_memory), gradient);
    return step.looks_ahead ? hn::MulAdd(first, hn::Set(kFloats, step.first_memory), gradient) : first;
  }
  if (step.rule == Descent::adagrad) {
    second = hn::MulAdd(gradient, gradient, second);
    return gradient / (hn::Sqrt(second) + epsilon);
  }
  if (step.rule == Descent::adadelta) {
    second = blend(second, gradient * gradient, step.first_memory);
    const Floats change = gradient * hn::Sqrt((first + epsilon) / (second + epsilon));
    first = blend(first, change * change, step.first_memory);
    return change;
  }
  first = blend(first, gradient, step.first_memory);
  second = blend(second, gradient * gradient, step.second_memory);
  return first / (hn::Sqrt(second) + epsilon);
}

float descend(const DescentStep& settings, const float* gradient, std::size_t count, float* parameters,
              float* first, float* second) {
  const DescentStep step = settings;
  Floats squares = hn::Zero(kFloats);
  for (std::size_t i = 0; i < count; i += kFloatLanes) {
    const Floats values = hn::Load(kFloats, parameters + i);
    Floats first_state = hn::Load(kFloats, first + i);
    Floats second_state = hn::Load(kFloats, second + i);
    const Floats whole =
        flushed(hn::MulAdd(values, hn::Set(kFloats, step.decay), hn::Load(kFloats, gradient + i)), 1e-15F);
    const Floats change = direction(step, whole, first_state, second_state);
    squares = hn::MulAdd(values, values, squares);
    hn::Store(flushed(hn::NegMulAdd(change, hn::Set(kFloats, step.rate), values), 1e-15F), kFloats,
              parameters + i);
    hn::Store(flushed(first_state, 1e-30F), kFloats, first + i);
    hn::Store(flushed(second_state, 1e-30F), kFloats, second + i);
  }
  return sum_of(squares);
}

const NetworkKernels* kernel_table() {
  static constexpr NetworkKernels kTable{activate, pass_back, sum, descend};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(NetworkKernels, network_kernels)
#endif
