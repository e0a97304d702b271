#include "numeric/simd/diagonal_kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/diagonal_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

constexpr std::ptrdiff_t kPositionBytes = kPlanes * kByteLanes;
constexpr hn::ScalableTag<std::uint16_t> kShorts;

/// Sums of up to kRoom vectors of bytes. Pairs of lanes are added as one number, and parted afterwards.
struct ByteSums {
  static constexpr std::ptrdiff_t kRoom = 256;

  hn::Vec<hn::ScalableTag<std::uint16_t>> pairs;
  hn::Vec<hn::ScalableTag<std::uint16_t>> upper;

  static HWY_INLINE ByteSums start() { return {hn::Zero(kShorts), hn::Zero(kShorts)}; }

  HWY_INLINE void add(ByteVector bytes) {
    pairs += hn::BitCast(kShorts, bytes);
    upper += hn::ShiftRight<8>(hn::BitCast(kShorts, bytes));
  }

  HWY_INLINE void add_to(double factor, double* sums) const {
    const auto even = hn::BitCast(kIndices, pairs - hn::ShiftLeft<8>(upper));
    const auto odd = hn::BitCast(kIndices, upper);
    const auto low = hn::Set(kIndices, 0xffff);
    const hn::ScalableTag<std::int32_t> whole;
    const hn::Half<hn::ScalableTag<std::int32_t>> half;
    for (const auto quarter : {even & low, odd & low, hn::ShiftRight<16>(even), hn::ShiftRight<16>(odd)}) {
      const auto counts = hn::BitCast(whole, quarter);
      for (const auto part : {hn::LowerHalf(half, counts), hn::UpperHalf(half, counts)}) {
        const Doubles sum =
            hn::MulAdd(hn::PromoteTo(kDoubles, part), hn::Set(kDoubles, factor), hn::LoadU(kDoubles, sums));
        hn::StoreU(sum, kDoubles, sums);
        sums += kDoubleLanes;
      }
    }
  }
};

HWY_INLINE ByteVector table_of(const CellWeights& weights) {
  HWY_ALIGN const std::array<std::uint8_t, 16> aligned = weights.by_count;
  return hn::LoadDup128(kBytes, aligned.data());
}

/// Neighbouring diagonals go together, so that they share each base of the query.
template <std::ptrdiff_t kTogether>
void add_windows_from(std::ptrdiff_t shift, const Diagonals& diagonals, std::ptrdiff_t width,
                      const CellWeights& weights, double* sums) {
  static_assert(std::size_t{kTogether} <= kPanelMargin);
  const std::uint32_t* query = diagonals.query.data();
  const ByteVector table = table_of(weights);
  for (; shift + kTogether - 1 <= diagonals.last_shift; shift += kTogether) {
    std::ptrdiff_t next = std::max<std::ptrdiff_t>(0, -(shift + kTogether - 1));
    const std::ptrdiff_t end = std::min(std::ssize(diagonals.query), diagonals.panel_length - shift);
    if (end - next < width) continue;
    const auto cells = [&, offset = shift * kPositionBytes](std::ptrdiff_t base) {
      return diagonals.panel + (offset + query[base]);
    };

    std::array<ByteVector, kTogether> counts;
    for (ByteVector& count : counts) count = hn::Zero(kBytes);
    for (const std::ptrdiff_t first_whole = next + width - 1; next < first_whole; ++next) {
      HWY_UNROLL(4)
      for (std::ptrdiff_t i = 0; i < kTogether; ++i)
        counts[i] -= hn::Load(kBytes, cells(next) + i * kPositionBytes);
    }
    while (next < end) {
      ByteSums found = ByteSums::start();
      for (const std::ptrdiff_t full = std::min(end, next + ByteSums::kRoom / kTogether); next < full;
           ++next) {
        const std::uint8_t* entering = cells(next);
        const std::uint8_t* leaving = cells(next + 1 - width);
        HWY_UNROLL(4)
        for (std::ptrdiff_t i = 0; i < kTogether; ++i) {
          counts[i] -= hn::Load(kBytes, entering + i * kPositionBytes);
          found.add(hn::TableLookupBytesOr0(table, counts[i]));
          counts[i] += hn::Load(kBytes, leaving + i * kPositionBytes);
        }
      }
      found.add_to(weights.factor, sums);
    }
  }
  if constexpr (kTogether > 1) add_windows_from<1>(shift, diagonals, width, weights, sums);
}

void add_windows(const Diagonals& diagonals, std::size_t width, const CellWeights& weights, double* sums) {
  add_windows_from<4>(diagonals.first_shift, diagonals, static_cast<std::ptrdiff_t>(width), weights, sums);
}

void add_runs(const Diagonals& diagonals, std::size_t longest, const CellWeights& weights, double* sums) {
  const ByteVector table = table_of(weights);
  const ByteVector limit = hn::Set(kBytes, std::min<std::size_t>(longest, weights.skipped + 15));
  const ByteVector skipped = hn::Set(kBytes, weights.skipped);
  for (std::ptrdiff_t shift = diagonals.first_shift; shift <= diagonals.last_shift; ++shift) {
    const std::ptrdiff_t end = std::min(std::ssize(diagonals.query), diagonals.panel_length - shift);
    ByteVector run = hn::Zero(kBytes);
    for (std::ptrdiff_t next = std::max<std::ptrdiff_t>(0, -shift); next < end;) {
      ByteSums found = ByteSums::start();
      for (const std::ptrdiff_t full = std::min(end, next + ByteSums::kRoom); next < full; ++next) {
        const std::uint8_t* cells = diagonals.panel + (shift * kPositionBytes + diagonals.query[next]);
        run = hn::Min(run + hn::Set(kBytes, 1), limit) & hn::Load(kBytes, cells);
        found.add(hn::TableLookupBytes(table, hn::SaturatedSub(run, skipped)));
      }
      found.add_to(weights.factor, sums);
    }
  }
}

const DiagonalKernels* kernel_table() {
  static constexpr DiagonalKernels kTable{kByteLanes, add_windows, add_runs};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(DiagonalKernels, diagonal_kernels)
#endif
