#include "numeric/simd/svm_kernels.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/svm_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

void best_of_strands(std::span<const double> errors, const double* bars, double sign, StrandBest& best) {
  for (std::size_t strand = 0; strand < kSvmStrands; strand += kDoubleLanes) {
    Doubles values = hn::Set(kDoubles, -std::numeric_limits<double>::infinity());
    Doubles rows = hn::Iota(kDoubles, static_cast<double>(strand));
    Doubles best_rows = rows;
    for (std::size_t i = strand; i < errors.size();
         i += kSvmStrands, rows += hn::Set(kDoubles, kSvmStrands)) {
      const Doubles offered =
          hn::MulSub(hn::LoadU(kDoubles, &errors[i]), hn::Set(kDoubles, sign), hn::LoadU(kDoubles, bars + i));
      best_rows = hn::IfThenElse(offered > values, rows, best_rows);
      values = hn::Max(offered, values);
    }
    hn::StoreU(values, kDoubles, &best.values[strand]);
    hn::StoreU(best_rows, kDoubles, &best.rows[strand]);
  }
}

template <KernelFunction::Kind kKind>
HWY_INLINE Floats kernel_values(const KernelFunction& kernel, Floats measures) {
  using enum KernelFunction::Kind;
  if constexpr (kKind == linear) return measures;
  if constexpr (kKind == rbf)
    return power_of_two(measures * hn::Set(kFloats, -kernel.gamma * std::numbers::log2e_v<float>));
  const Floats base = hn::MulAdd(measures, hn::Set(kFloats, kernel.gamma), hn::Set(kFloats, kernel.coef0));
  if constexpr (kKind == sigmoid) return hyperbolic_tangent(base);
  Floats power = base;
  for (int i = 1; i < kernel.degree; ++i) power *= base;
  return power;
}

template <KernelFunction::Kind kKind>
struct Loops {
  static void apply(KernelFunction kernel, const float* measures, std::size_t count, float* values) {
    for (std::size_t i = 0; i < count; i += kFloatLanes) {
      hn::StoreU(kernel_values<kKind>(kernel, hn::LoadU(kFloats, measures + i)), kFloats, values + i);
    }
  }

  static void add_rows(KernelFunction kernel, const float* const* measures, const float* weights,
                       std::size_t count, double* sums) {
    std::array<const float*, kRowsAtOnce> rows;
    std::array<float, kRowsAtOnce> factors;
    std::copy_n(measures, kRowsAtOnce, rows.begin());
    std::copy_n(weights, kRowsAtOnce, factors.begin());
    for (std::size_t i = 0; i < count; i += kFloatLanes) {
      Floats sum = hn::Zero(kFloats);
      HWY_UNROLL(4)
      for (std::size_t row = 0; row < kRowsAtOnce; ++row) {
        sum = hn::MulAdd(kernel_values<kKind>(kernel, hn::LoadU(kFloats, rows[row] + i)),
                         hn::Set(kFloats, factors[row]), sum);
      }
      add_to_doubles(sum, sums + i);
    }
  }
};

void for_kind(const KernelFunction& kernel, auto use) {
  using enum KernelFunction::Kind;
  if (kernel.kind == linear) use(Loops<linear>());
  if (kernel.kind == rbf) use(Loops<rbf>());
  if (kernel.kind == poly) use(Loops<poly>());
  if (kernel.kind == sigmoid) use(Loops<sigmoid>());
}

void apply(const KernelFunction& kernel, const float* measures, std::size_t count, float* values) {
  for_kind(kernel, [&](auto loops) { loops.apply(kernel, measures, count, values); });
}

void add_rows(const KernelFunction& kernel, const float* const* measures, const float* weights,
              std::size_t count, double* sums) {
  for_kind(kernel, [&](auto loops) { loops.add_rows(kernel, measures, weights, count, sums); });
}

/// The greatest of the values offered, a vector at a time, and where it first stood.
struct Greatest {
  Floats values;
  Floats places;
  Floats next_places;

  static HWY_INLINE Greatest start() {
    return {hn::Set(kFloats, -kInfinity), hn::Zero(kFloats), hn::Iota(kFloats, 0)};
  }

  HWY_INLINE void offer(Floats offered) {
    places = hn::IfThenElse(offered > values, next_places, places);
    values = hn::Max(offered, values);
    next_places += hn::Set(kFloats, kFloatLanes);
  }

  [[nodiscard]] HWY_INLINE float value() const { return hn::GetLane(hn::MaxOfLanes(kFloats, values)); }

  [[nodiscard]] HWY_INLINE std::size_t place() const {
    const Floats candidates = hn::IfThenElse(values < hn::MaxOfLanes(kFloats, values), next_places, places);
    return static_cast<std::size_t>(hn::GetLane(hn::MinOfLanes(kFloats, candidates)));
  }
};

void set_bars(WorkingSet& set, std::size_t row) {
  set.bar_to_rise[row] = set.coefficient[row] < set.highest[row] ? 0 : kInfinity;
  set.bar_to_fall[row] = set.coefficient[row] > set.lowest[row] ? 0 : kInfinity;
}

void optimize(WorkingSet& set, float tolerance, std::size_t most_steps) {
  constexpr float kLeastCurvature = 1e-12F;
  const std::size_t stride = set.stride;
  set.bar_to_rise.assign(stride, kInfinity);
  set.bar_to_fall.assign(stride, kInfinity);
  for (std::size_t row = 0; row < set.size; ++row) set_bars(set, row);
  float* const errors = set.error.data();
  const float* const gram = set.gram.data();
  const float* const diagonal = set.diagonal.data();
  const float* const bar_to_rise = set.bar_to_rise.data();
  const float* const bar_to_fall = set.bar_to_fall.data();

  std::size_t rising = 0;
  std::size_t falling = 0;
  double step = 0;
  for (std::size_t steps = 0; steps < most_steps; ++steps) {
    // The last step's effect on the errors, and the row with the lowest error that can rise.
    Greatest lowest = Greatest::start();
    for (std::size_t i = 0; i < stride; i += kFloatLanes) {
      const Floats effect =
          hn::Load(kFloats, gram + rising * stride + i) - hn::Load(kFloats, gram + falling * stride + i);
      const Floats error =
          hn::MulAdd(effect, hn::Set(kFloats, static_cast<float>(step)), hn::Load(kFloats, errors + i));
      hn::Store(error, kFloats, errors + i);
      lowest.offer(hn::Neg(error + hn::Load(kFloats, bar_to_rise + i)));
    }
    if (!(lowest.value() > -kInfinity)) return;
    rising = lowest.place();

    Greatest gain = Greatest::start();
    Floats widest = hn::Zero(kFloats);
    for (std::size_t i = 0; i < stride; i += kFloatLanes) {
      const Floats above = hn::Load(kFloats, errors + i) - hn::Load(kFloats, bar_to_fall + i) -
                           hn::Set(kFloats, errors[rising]);
      const Floats gap = hn::Max(above, hn::Zero(kFloats));
      const Floats curvature =
          hn::NegMulAdd(hn::Set(kFloats, 2), hn::Load(kFloats, gram + rising * stride + i),
                        hn::Load(kFloats, diagonal + i) + hn::Set(kFloats, diagonal[rising]));
      widest = hn::Max(widest, gap);
      gain.offer(gap * gap / hn::Max(curvature, hn::Set(kFloats, kLeastCurvature)));
    }
    if (!(hn::GetLane(hn::MaxOfLanes(kFloats, widest)) >= tolerance)) return;
    falling = gain.place();

    const float curvature =
        std::max(diagonal[rising] + diagonal[falling] - 2 * gram[rising * stride + falling], kLeastCurvature);
    const double room_above = set.highest[rising] - set.coefficient[rising];
    const double room_below = set.coefficient[falling] - set.lowest[falling];
    step = std::min({double{(errors[falling] - errors[rising]) / curvature}, room_above, room_below});
    set.coefficient[rising] = step == room_above ? set.highest[rising] : set.coefficient[rising] + step;
    set.coefficient[falling] = step == room_below ? set.lowest[falling] : set.coefficient[falling] - step;
    set_bars(set, rising);
    set_bars(set, falling);
  }
}

const SvmKernels* kernel_table() {
  static constexpr SvmKernels kTable{best_of_strands, apply, add_rows, optimize};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(SvmKernels, svm_kernels)
#endif
