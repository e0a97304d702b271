#include "numeric/simd/cholesky_kernels.hpp"

#include <cmath>

#include "seqsweep/feature_matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/cholesky_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

constexpr std::size_t kBlock = 4;

/// Takes the effect of all finished rows off the block of rows from `first` on, in columns up to `end`.
template <std::size_t kVectors>
HWY_INLINE void eliminate(double* matrix, std::size_t stride, std::size_t first, std::size_t column,
                          std::size_t end) {
  for (; column + kVectors * kDoubleLanes <= end; column += kVectors * kDoubleLanes) {
    const auto place = [&](std::size_t i) {
      return matrix + (first + i / kVectors) * stride + column + i % kVectors * kDoubleLanes;
    };
    std::array<Doubles, kBlock * kVectors> block;
    HWY_UNROLL(12)
    for (std::size_t i = 0; i < block.size(); ++i) block[i] = hn::Load(kDoubles, place(i));
    for (const double* row = matrix; row != matrix + first * stride; row += stride) {
      HWY_UNROLL(12)
      for (std::size_t i = 0; i < block.size(); ++i) {
        block[i] = hn::NegMulAdd(hn::Set(kDoubles, row[first + i / kVectors]),
                                 hn::Load(kDoubles, row + column + i % kVectors * kDoubleLanes), block[i]);
      }
    }
    HWY_UNROLL(12)
    for (std::size_t i = 0; i < block.size(); ++i) hn::Store(block[i], kDoubles, place(i));
  }
  if constexpr (kVectors > 1) eliminate<kVectors - 1>(matrix, stride, first, column, end);
}

/// The factor of a block's own square, with reciprocals on its diagonal.
struct Corner {
  std::array<std::array<double, kBlock>, kBlock> factor;

  HWY_INLINE bool find(const double* square, std::size_t stride) {
    HWY_UNROLL(4)
    for (std::size_t row = 0; row < kBlock; ++row) {
      HWY_UNROLL(4)
      for (std::size_t column = row; column < kBlock; ++column) {
        double value = square[row * stride + column];
        for (std::size_t above = 0; above < row; ++above) value -= factor[above][row] * factor[above][column];
        if (column == row && !(value > 0)) return false;
        factor[row][column] = column == row ? std::sqrt(value) * (1 / value) : value * factor[row][row];
      }
    }
    return true;
  }

  /// Finishes one vector of the block's columns.
  HWY_INLINE void apply(double* values, std::size_t stride) const {
    std::array<Doubles, kBlock> rows;
    HWY_UNROLL(4)
    for (std::size_t row = 0; row < kBlock; ++row) {
      Doubles value = hn::Load(kDoubles, values + row * stride);
      for (std::size_t above = 0; above < row; ++above)
        value = hn::NegMulAdd(hn::Set(kDoubles, factor[above][row]), rows[above], value);
      rows[row] = value * hn::Set(kDoubles, factor[row][row]);
      hn::Store(rows[row], kDoubles, values + row * stride);
    }
  }
};

bool solve(double* matrix, std::size_t order, std::size_t stride, double* right_side) {
  // Rows of the identity fill the last block.
  const std::size_t rows = round_up(order, kBlock);
  const std::size_t end = round_up(rows, kDoubleLanes);
  for (std::size_t column = order; column < end; ++column) {
    for (std::size_t row = 0; row < rows; ++row) matrix[row * stride + column] = row == column ? 1 : 0;
  }
  HWY_ALIGN std::array<double, kMostCholeskyOrder> solution{};
  std::array<double, kMostCholeskyOrder> reciprocals;
  std::copy_n(right_side, order, solution.begin());

  std::array<double, kMostCholeskyOrder> halfway;
  for (std::size_t first = 0; first < rows; first += kBlock) {
    const std::size_t start = first - first % kDoubleLanes;
    double* block = matrix + first * stride;
    eliminate<3>(matrix, stride, first, start, end);
    Corner corner;
    if (!corner.find(block + first, stride)) return false;
    for (std::size_t row = 0; row < kBlock; ++row) {
      double value = solution[first + row];
      for (std::size_t above = 0; above < row; ++above)
        value -= corner.factor[above][row] * halfway[first + above];
      halfway[first + row] = value * (reciprocals[first + row] = corner.factor[row][row]);
    }
    for (std::size_t column = start; column < end; column += kDoubleLanes) {
      corner.apply(block + column, stride);
      Doubles rest = hn::Load(kDoubles, &solution[column]);
      for (std::size_t row = 0; row < kBlock; ++row) {
        rest = hn::NegMulAdd(hn::Set(kDoubles, halfway[first + row]),
                             hn::Load(kDoubles, block + row * stride + column), rest);
      }
      hn::Store(rest, kDoubles, &solution[column]);
    }
  }

  // Parts of the solution that are not known yet are zero, so whole vectors can be multiplied.
  std::fill_n(solution.begin(), end, 0.0);
  for (std::size_t first = rows; first > 0;) {
    first -= kBlock;
    const double* block = matrix + first * stride;
    std::array<double, kBlock> found;
    HWY_UNROLL(4)
    for (std::size_t row = kBlock; row-- > 0;) {
      Doubles known = hn::Zero(kDoubles);
      for (std::size_t column = (first + kBlock) / kDoubleLanes * kDoubleLanes; column < end;
           column += kDoubleLanes)
        known = hn::MulAdd(hn::Load(kDoubles, block + row * stride + column),
                           hn::Load(kDoubles, &solution[column]), known);
      double value = halfway[first + row] - hn::GetLane(hn::SumOfLanes(kDoubles, known));
      for (std::size_t later = row + 1; later < kBlock; ++later)
        value -= block[row * stride + first + later] * found[later];
      found[row] = value * reciprocals[first + row];
    }
    std::ranges::copy(found, &solution[first]);
  }
  std::copy_n(solution.begin(), order, right_side);
  return true;
}

const CholeskyKernels* kernel_table() {
  static constexpr CholeskyKernels kTable{solve};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(CholeskyKernels, cholesky_kernels)
#endif
