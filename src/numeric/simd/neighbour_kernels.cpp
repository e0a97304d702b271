#include "numeric/simd/neighbour_kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/neighbour_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

/// Row a holds the Hamming distances from nibble a to all sixteen.
alignas(64) constexpr auto kNibbleDistances = [] {
  std::array<std::array<std::uint8_t, 16>, 16> distances{};
  for (unsigned a = 0; a < 16; ++a) {
    for (unsigned b = 0; b < 16; ++b) distances[a][b] = static_cast<std::uint8_t>(std::popcount(a ^ b));
  }
  return distances;
}();

void bit_distances(const std::uint64_t* query, const std::uint8_t* nibbles, std::size_t groups,
                   std::size_t rows, std::uint8_t* distances) {
  constexpr std::size_t kVectors = kDistanceBlock / kByteLanes;
  std::array<const std::uint8_t*, 64> tables;
  for (std::size_t group = 0; group < groups; ++group) {
    tables[group] = kNibbleDistances[query[group / 16] >> group % 16 * 4 & 15].data();
  }
  for (std::size_t first = 0; first < rows; first += kDistanceBlock) {
    std::array<ByteVector, kVectors> sums;
    for (ByteVector& sum : sums) sum = hn::Zero(kBytes);
    for (std::size_t group = 0; group < groups; ++group, nibbles += kDistanceBlock) {
      const ByteVector table = hn::LoadDup128(kBytes, tables[group]);
      HWY_UNROLL(8)
      for (std::size_t i = 0; i < kVectors; ++i) {
        sums[i] += hn::TableLookupBytes(table, hn::Load(kBytes, nibbles + i * kByteLanes));
      }
    }
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kVectors; ++i) hn::Store(sums[i], kBytes, distances + first + i * kByteLanes);
  }
}

constexpr std::size_t kStrands = 64;

/// Bit i tells whether value i of kStrands is at most `bound`.
template <class Number>
HWY_INLINE std::uint64_t at_most(const Number* values, Number bound) {
  const hn::ScalableTag<Number> tag;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < kStrands; i += hn::Lanes(tag)) {
    const auto value = hn::Load(tag, values + i);
    bits |= mask_bits(tag, hn::Min(value, hn::Set(tag, bound)) == value) << i;
  }
  return bits;
}

/// The rows are dealt into strands. The k-th least of the strands' minima bounds the k-th distance, and is
/// found without the unpredictable branches of a heap.
template <class Number>
Number bound_on_kth(const Number* distances, std::size_t rows, std::size_t k) {
  if (k > kStrands) return std::numeric_limits<Number>::max();
  const hn::ScalableTag<Number> tag;
  HWY_ALIGN std::array<Number, kStrands> minima;
  for (std::size_t lane = 0; lane < kStrands; lane += hn::Lanes(tag)) {
    auto least = hn::Load(tag, distances + lane);
    for (std::size_t i = kStrands + lane; i < rows; i += kStrands)
      least = hn::Min(least, hn::Load(tag, distances + i));
    hn::Store(least, tag, minima.data() + lane);
  }
  if constexpr (sizeof(Number) == 1) {
    Number bound = 0;
    for (unsigned step = 128; step > 0; step /= 2) {
      const auto below = at_most(minima.data(), static_cast<Number>(bound + step - 1));
      bound += static_cast<std::size_t>(std::popcount(below)) < k ? step : 0;
    }
    return bound;
  } else {
    std::ranges::nth_element(minima, minima.begin() + k - 1);
    return minima[k - 1];
  }
}

template <class Number>
std::size_t shortlist(const Number* distances, std::size_t rows, std::size_t k, std::uint32_t* listed) {
  const Number bound = bound_on_kth(distances, rows, k);
  std::size_t count = 0;
  for (std::uint32_t first = 0; first < rows; first += kStrands) {
    std::uint64_t near = at_most(distances + first, bound);
    // The first is written unconditionally: whether there is one cannot be predicted.
    do {
      listed[count] = first + std::countr_zero(near);
      count += near != 0 ? 1 : 0;
      near &= near - 1;
    } while (near != 0);
  }
  return count;
}

const NeighbourKernels* kernel_table() {
  static constexpr NeighbourKernels kTable{bit_distances, shortlist<std::uint8_t>, shortlist<float>};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(NeighbourKernels, neighbour_kernels)
#endif
