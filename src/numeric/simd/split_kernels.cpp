#include "numeric/simd/split_kernels.hpp"

#include <array>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/split_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

constexpr double kTiny = 1e-300;
constexpr double kNotAllowed = -std::numeric_limits<double>::infinity();

HWY_INLINE Doubles x_log_x(Doubles x) {
  return x * hn::Log(kDoubles, hn::Max(x, hn::Set(kDoubles, kTiny)));
}

/// One side of a vector of candidates.
template <Criterion kCriterion>
struct Side {
  Doubles weight;
  Doubles purity;

  HWY_INLINE void add(std::size_t channel, Doubles sum) {
    if constexpr (kCriterion == Criterion::squared_error) {
      (channel == 0 ? purity : weight) = channel == 0 ? sum * sum : sum;
    } else {
      sum = hn::Max(sum, hn::Zero(kDoubles));  // A sum found by subtraction may round to below zero.
      weight += sum;
      purity += kCriterion == Criterion::gini ? sum * sum : x_log_x(sum);
    }
  }
};

template <Criterion kCriterion>
BestCandidate best_by(const SplitCandidates& candidates) {
  Doubles best_scores = hn::Set(kDoubles, kNotAllowed);
  Doubles best_indices = hn::Zero(kDoubles);
  Doubles indices = hn::Iota(kDoubles, 0);
  const Doubles least_rows = hn::Set(kDoubles, candidates.least_rows - 0.5);
  for (std::size_t first = 0; first < candidates.count; first += kDoubleLanes) {
    const double* sides = candidates.sides + first;
    Side<kCriterion> one{hn::Zero(kDoubles), hn::Zero(kDoubles)};
    Side<kCriterion> other = one;
    for (std::size_t channel = 0; channel < candidates.channels; ++channel) {
      if (kCriterion != Criterion::squared_error && candidates.node[channel] == 0) continue;
      const Doubles sum = hn::LoadU(kDoubles, sides + channel * candidates.stride);
      one.add(channel, sum);
      other.add(channel, hn::Set(kDoubles, candidates.node[channel]) - sum);
    }
    Doubles fewer_rows = hn::Min(one.weight, other.weight);
    if (candidates.counts_rows) {
      const Doubles rows = hn::LoadU(kDoubles, sides + candidates.channels * candidates.stride);
      fewer_rows = hn::Min(rows, hn::Set(kDoubles, candidates.node[candidates.channels]) - rows);
    }
    Doubles scores;
    if constexpr (kCriterion == Criterion::entropy) {
      scores = (one.purity + other.purity) - (x_log_x(one.weight) + x_log_x(other.weight));
    } else {
      // Each side's purity over its weight, added with one division.
      scores = (one.purity * other.weight + other.purity * one.weight) /
               hn::Max(one.weight * other.weight, hn::Set(kDoubles, kTiny));
    }
    const auto is_allowed =
        hn::And(fewer_rows > least_rows, indices < hn::Set(kDoubles, static_cast<double>(candidates.count)));
    const auto is_better = hn::And(is_allowed, scores > best_scores);
    best_scores = hn::IfThenElse(is_better, scores, best_scores);
    best_indices = hn::IfThenElse(is_better, indices, best_indices);
    indices += hn::Set(kDoubles, kDoubleLanes);
  }
  const Doubles best = hn::MaxOfLanes(kDoubles, best_scores);
  const Doubles first_best =
      hn::MinOfLanes(kDoubles, hn::IfThenElse(best_scores == best, best_indices, indices));
  return {static_cast<std::size_t>(hn::GetLane(first_best)), hn::GetLane(best)};
}

BestCandidate best_candidate(const SplitCandidates& candidates) {
  static constexpr std::array kByCriterion{best_by<Criterion::gini>, best_by<Criterion::entropy>,
                                           best_by<Criterion::squared_error>};
  return kByCriterion[static_cast<std::size_t>(candidates.criterion)](candidates);
}

const SplitKernels* kernel_table() {
  static constexpr SplitKernels kTable{best_candidate};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(SplitKernels, split_kernels)
#endif
