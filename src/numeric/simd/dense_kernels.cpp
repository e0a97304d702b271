#include "numeric/simd/dense_kernels.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/dense_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats load_values(const float* values) {
  return hn::Load(kFloats, values);
}

HWY_INLINE Floats load_values(const std::uint16_t* values) {
  const hn::Rebind<std::uint16_t, hn::ScalableTag<float>> narrow;
  return hn::ConvertTo(kFloats, hn::PromoteTo(hn::ScalableTag<std::int32_t>(), hn::Load(narrow, values)));
}

/// Several rows at once, so that their additions overlap.
template <std::size_t kRows, class Number>
void multiply_rows(const Number* values, std::size_t rows, std::size_t stride, const float* weights,
                   float* products) {
  for (; rows >= kRows; rows -= kRows, values += kRows * stride, products += kRows) {
    std::array<Floats, kRows> sums;
    for (Floats& sum : sums) sum = hn::Zero(kFloats);
    for (std::size_t column = 0; column < stride; column += kFloatLanes) {
      const Floats weight = hn::Load(kFloats, weights + column);
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < kRows; ++i)
        sums[i] = hn::MulAdd(load_values(values + i * stride + column), weight, sums[i]);
    }
    for (std::size_t i = 0; i < kRows; ++i) products[i] += sum_of(sums[i]);
  }
  if constexpr (kRows > 1) multiply_rows<1>(values, rows, stride, weights, products);
}

void multiply(const FeatureData& matrix, const float* weights, float* products) {
  if (matrix.storage == Storage::counts) {
    multiply_rows<4>(matrix.counts.data(), matrix.rows, matrix.stride, weights, products);
  } else {
    multiply_rows<4>(matrix.reals.data(), matrix.rows, matrix.stride, weights, products);
  }
}

template <std::size_t kColumns, class Number>
void add_columns(const Number* values, std::size_t stride, std::size_t first, IndexSpan rows,
                 const float* weights, double* sums) {
  constexpr std::size_t kVectors = kColumns / kFloatLanes;
  for (; first + kColumns <= stride; first += kColumns) {
    std::array<Floats, kVectors> totals;
    for (Floats& total : totals) total = hn::Zero(kFloats);
    for (const std::size_t row : rows) {
      const Floats weight = hn::Set(kFloats, weights[row]);
      HWY_UNROLL(16)
      for (std::size_t i = 0; i < kVectors; ++i) {
        totals[i] =
            hn::MulAdd(load_values(values + row * stride + first + i * kFloatLanes), weight, totals[i]);
      }
    }
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kVectors; ++i) add_to_doubles(totals[i], sums + first + i * kFloatLanes);
  }
  if constexpr (kColumns > 16) add_columns<kColumns / 2>(values, stride, first, rows, weights, sums);
}

void add_rows(const FeatureData& matrix, IndexSpan rows, const float* weights, double* sums) {
  if (matrix.storage == Storage::counts) {
    add_columns<64>(matrix.counts.data(), matrix.stride, 0, rows, weights, sums);
  } else {
    add_columns<64>(matrix.reals.data(), matrix.stride, 0, rows, weights, sums);
  }
}

void transpose_rows(const float* const* rows, std::size_t columns, float* values, std::size_t stride) {
  const hn::FixedTag<float, 4> four;
  for (std::size_t column = 0; column < columns; column += 4) {
    for (std::size_t row = 0; row < 16; row += 4) {
      const auto load = [&](std::size_t i) HWY_ATTR { return hn::Load(four, rows[row + i] + column); };
      const std::array mixed{
          hn::InterleaveLower(four, load(0), load(2)), hn::InterleaveLower(four, load(1), load(3)),
          hn::InterleaveUpper(four, load(0), load(2)), hn::InterleaveUpper(four, load(1), load(3))};
      const std::array turned{
          hn::InterleaveLower(four, mixed[0], mixed[1]), hn::InterleaveUpper(four, mixed[0], mixed[1]),
          hn::InterleaveLower(four, mixed[2], mixed[3]), hn::InterleaveUpper(four, mixed[2], mixed[3])};
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < 4; ++i) {
        if (column + i < columns) hn::StoreU(turned[i], four, values + (column + i) * stride + row);
      }
    }
  }
}

template <Measure kMeasure>
HWY_INLINE Floats add_term(Floats sum, Floats a, Floats b) {
  if constexpr (kMeasure == Measure::product) return hn::MulAdd(a, b, sum);
  if constexpr (kMeasure == Measure::squared_distance) return hn::MulAdd(a - b, a - b, sum);
  if constexpr (kMeasure == Measure::manhattan) return sum + hn::Abs(a - b);
  return sum + hn::IfThenZeroElse(a == b, hn::Set(kFloats, 1));
}

/// Six queries by two vectors fill the registers of AVX2. Left-over queries take smaller tiles.
template <Measure kMeasure, std::size_t kQueries = 6>
void measure_tiles(std::span<const float* const> queries, const float* panel, std::size_t columns,
                   float* results, std::size_t result_stride) {
  for (; queries.size() >= kQueries;
       queries = queries.subspan(kQueries), results += kQueries * result_stride) {
    for (std::size_t lane = 0; lane < kPanelRows; lane += 2 * kFloatLanes) {
      std::array<Floats, 2 * kQueries> sums;
      HWY_UNROLL(12)
      for (Floats& sum : sums) sum = hn::Zero(kFloats);
      for (std::size_t column = 0; column < columns; ++column) {
        const Floats left = hn::Load(kFloats, panel + column * kPanelRows + lane);
        const Floats right = hn::Load(kFloats, panel + column * kPanelRows + lane + kFloatLanes);
        HWY_UNROLL(6)
        for (std::size_t i = 0; i < kQueries; ++i) {
          const Floats value = hn::Set(kFloats, queries[i][column]);
          sums[2 * i] = add_term<kMeasure>(sums[2 * i], value, left);
          sums[2 * i + 1] = add_term<kMeasure>(sums[2 * i + 1], value, right);
        }
      }
      HWY_UNROLL(12)
      for (std::size_t i = 0; i < sums.size(); ++i) {
        hn::StoreU(sums[i], kFloats, results + i / 2 * result_stride + lane + i % 2 * kFloatLanes);
      }
    }
  }
  if constexpr (kQueries > 1)
    measure_tiles<kMeasure, kQueries / 2>(queries, panel, columns, results, result_stride);
}

void measure_panel(Measure measure, std::span<const float* const> queries, const float* panel,
                   std::size_t columns, float* results, std::size_t result_stride) {
  static constexpr std::array kByMeasure{measure_tiles<Measure::product>,
                                         measure_tiles<Measure::squared_distance>,
                                         measure_tiles<Measure::manhattan>, measure_tiles<Measure::hamming>};
  kByMeasure[static_cast<std::size_t>(measure)](queries, panel, columns, results, result_stride);
}

const DenseKernels* kernel_table() {
  static constexpr DenseKernels kTable{multiply, add_rows, transpose_rows, measure_panel};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(DenseKernels, dense_kernels)
#endif
