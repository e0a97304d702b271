#include "numeric/simd/bit_kernels.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/simd/bit_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace seqsweep::HWY_NAMESPACE {
namespace {

/// Swaps the off-diagonal quarters of every square of side 2 * kSide, then of the squares within.
template <std::size_t kSide>
HWY_INLINE void swap_quarters(std::uint64_t* tile) {
  constexpr std::uint64_t kLowHalves = ~std::uint64_t{0} / ((std::uint64_t{1} << kSide) + 1);
  const hn::CappedTag<std::uint64_t, kSide> tag;
  for (std::size_t square = 0; square < 64; square += 2 * kSide) {
    for (std::size_t i = square; i < square + kSide; i += hn::Lanes(tag)) {
      const auto upper = hn::Load(tag, tile + i);
      const auto lower = hn::Load(tag, tile + i + kSide);
      const auto difference = (hn::ShiftRight<kSide>(upper) ^ lower) & hn::Set(tag, kLowHalves);
      hn::Store(upper ^ hn::ShiftLeft<kSide>(difference), tag, tile + i);
      hn::Store(lower ^ difference, tag, tile + i + kSide);
    }
  }
  if constexpr (kSide > 1) swap_quarters<kSide / 2>(tile);
}

void transpose_tiles(std::uint64_t* tiles, std::size_t count) {
  for (std::size_t tile = 0; tile < count; ++tile) swap_quarters<32>(tiles + 64 * tile);
}

/// sums[b] is the total of the eight weights whose bits are set in b.
HWY_INLINE void fill_byte_sums(const float* weights, float* sums) {
  const hn::FixedTag<float, 4> four;
  HWY_ALIGN const std::array<float, 4> first{0, weights[0], weights[1], weights[0] + weights[1]};
  hn::Store(hn::Load(four, first.data()), four, sums);
  for (std::size_t bit = 2, size = 4; bit < 8; ++bit, size *= 2) {
    const auto weight = hn::Set(four, weights[bit]);
    for (std::size_t i = 0; i < size; i += 4)
      hn::Store(hn::Load(four, sums + i) + weight, four, sums + size + i);
  }
}

// One look-up a byte beats masked vector adds, which would also need a sum across lanes for every row.
template <std::size_t kUsedBytes = 8>
void multiply_word(const FeatureData& matrix, std::size_t word, const float* weights,
                   float* HWY_RESTRICT products) {
  if constexpr (kUsedBytes > 1) {
    if (matrix.columns <= 64 * word + 8 * (kUsedBytes - 1)) {
      return multiply_word<kUsedBytes - 1>(matrix, word, weights, products);
    }
  }
  HWY_ALIGN std::array<std::array<float, 256>, kUsedBytes> sums;
  for (std::size_t byte = 0; byte < kUsedBytes; ++byte) fill_byte_sums(weights + 8 * byte, sums[byte].data());
  const std::uint64_t* bits = matrix.bits.data() + word;
  for (std::size_t row = 0, rows = matrix.rows, stride = matrix.stride; row < rows; ++row, bits += stride) {
    std::array<float, 2> halves{products[row], sums[0][*bits & 255]};
    HWY_UNROLL(8)
    for (std::size_t byte = 1; byte < kUsedBytes; ++byte)
      halves[(byte + 1) % 2] += sums[byte][*bits >> 8 * byte & 255];
    products[row] = halves[0] + halves[1];
  }
}

void multiply(const FeatureData& matrix, const float* weights, float* products) {
  for (std::size_t word = 0; word < matrix.stride; ++word)
    multiply_word(matrix, word, weights + 64 * word, products);
}

/// Row b holds the bits of b as zeros and ones.
alignas(64) constexpr auto kByteValues = [] {
  std::array<std::array<float, 8>, 256> values{};
  for (std::size_t byte = 0; byte < 256; ++byte) {
    for (std::size_t bit = 0; bit < 8; ++bit) values[byte][bit] = static_cast<float>(byte >> bit & 1);
  }
  return values;
}();

/// `sum`, plus `weight` in the lanes whose bits are set in vector `index` of `bytes`.
HWY_INLINE Floats add_where_set(Floats sum, Floats weight, const std::uint8_t* bytes, std::size_t index) {
  if constexpr (kFloatLanes > 8) {
    return hn::IfThenElse(hn::LoadMaskBits(kFloats, bytes + index * kFloatLanes / 8), sum + weight, sum);
  } else {
    const std::size_t bit = index * kFloatLanes;
    return hn::MulAdd(hn::Load(kFloats, kByteValues[bytes[bit / 8]].data() + bit % 8), weight, sum);
  }
}

template <std::size_t kColumns = 64>
void add_word(const FeatureData& matrix, std::size_t word, IndexSpan rows, const float* weights,
              double* sums) {
  if constexpr (kColumns > 16) {
    if (matrix.columns <= 64 * word + kColumns - 16)
      return add_word<kColumns - 16>(matrix, word, rows, weights, sums);
  }
  constexpr std::size_t kVectors = kColumns / kFloatLanes;
  std::array<Floats, kVectors> totals;
  for (Floats& total : totals) total = hn::Zero(kFloats);
  for (const std::size_t row : rows) {
    const auto* bytes =
        reinterpret_cast<const std::uint8_t*>(matrix.bits.data() + row * matrix.stride + word);
    const Floats weight = hn::Set(kFloats, weights[row]);
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kVectors; ++i) totals[i] = add_where_set(totals[i], weight, bytes, i);
  }
  HWY_UNROLL(16)
  for (std::size_t i = 0; i < kVectors; ++i) add_to_doubles(totals[i], sums + i * kFloatLanes);
}

void add_rows(const FeatureData& matrix, IndexSpan rows, const float* weights, double* sums) {
  for (std::size_t word = 0; word < matrix.stride; ++word)
    add_word(matrix, word, rows, weights, sums + 64 * word);
}

/// Counts every bit of `kWordCount` words at once: fifteen rows in half bytes, and all in whole ones.
template <std::size_t kWordCount>
void count_words(const FeatureData& matrix, std::size_t word, IndexSpan rows, double* sums) {
  const hn::CappedTag<std::uint64_t, kWordCount> tag;
  constexpr std::size_t kLanes = hn::MaxLanes(tag);
  constexpr std::size_t kMostInHalf = 15;
  const auto lowest_bits = hn::Set(tag, 0x1111111111111111);
  const auto low_halves = hn::Set(tag, 0x0f0f0f0f0f0f0f0f);
  for (; word + kLanes <= matrix.stride; word += kLanes) {
    std::array<hn::Vec<decltype(tag)>, 8> bytes;
    for (auto& byte : bytes) byte = hn::Zero(tag);
    for (std::size_t first = 0; first < rows.size(); first += kMostInHalf) {
      std::array<hn::Vec<decltype(tag)>, 4> halves;
      for (auto& half : halves) half = hn::Zero(tag);
      for (const std::size_t row : rows.subspan(first, std::min(kMostInHalf, rows.size() - first))) {
        const auto bits = hn::LoadU(tag, matrix.bits.data() + row * matrix.stride + word);
        HWY_UNROLL(4)
        for (int i = 0; i < 4; ++i) halves[i] += hn::ShiftRightSame(bits, i) & lowest_bits;
      }
      HWY_UNROLL(8)
      for (int i = 0; i < 8; ++i) bytes[i] += hn::ShiftRightSame(halves[i % 4], i / 4 * 4) & low_halves;
    }
    std::array<std::array<std::uint64_t, kLanes>, 8> counts;
    for (std::size_t i = 0; i < 8; ++i) hn::StoreU(bytes[i], tag, counts[i].data());
    for (std::size_t i = 0; i < std::min(64 * kLanes, matrix.columns - 64 * word); ++i) {
      const std::uint8_t count = reinterpret_cast<const std::uint8_t*>(counts[i % 8].data())[i / 8];
      sums[64 * word + i] += count;
    }
  }
  if constexpr (kWordCount > 1) count_words<kWordCount / 2>(matrix, word, rows, sums);
}

void count_rows(const FeatureData& matrix, IndexSpan rows, double* sums) {
  constexpr std::size_t kMostInByte = 255;
  for (std::size_t first = 0; first < rows.size(); first += kMostInByte)
    count_words<kDoubleLanes>(matrix, 0, rows.subspan(first, std::min(kMostInByte, rows.size() - first)),
                              sums);
}

/// Population counts, over `words`, of each of `kOnes` bit strings combined with a vector of others.
template <bool kInBoth, std::size_t kOnes>
HWY_INLINE void count_bits(const std::uint64_t* ones, std::size_t one_stride, const std::uint64_t* others,
                           std::size_t other_stride, std::size_t words, std::array<Doubles, kOnes>& results) {
  // Adding whole numbers to the bits of 2^52 converts them, which AVX2 has no instruction for.
  const Doubles base = hn::Set(kDoubles, 0x1.0p52);
  std::array<Words, kOnes> counts;
  for (Words& count : counts) count = hn::BitCast(kWords, base);
  for (std::size_t word = 0; word < words; ++word, ones += one_stride, others += other_stride) {
    const Words b = hn::Load(kWords, others);
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < kOnes; ++i) {
      const Words a = hn::Set(kWords, ones[i]);
      counts[i] += hn::PopulationCount(kInBoth ? a & b : a ^ b);
    }
  }
  for (std::size_t i = 0; i < kOnes; ++i) results[i] = hn::BitCast(kDoubles, counts[i]) - base;
}

void column_products(const std::uint64_t* columns, std::size_t blocks, std::size_t block_stride,
                     std::size_t count, double scale, double* products, std::size_t product_stride) {
  std::array<Doubles, 4> shared;
  for (std::size_t i = 0; i < count; i += shared.size()) {
    for (std::size_t j = i - i % kDoubleLanes; j < count; j += kDoubleLanes) {
      count_bits<true>(columns + i, block_stride, columns + j, block_stride, blocks, shared);
      for (std::size_t row = 0; row < shared.size(); ++row) {
        hn::Store(shared[row] * hn::Set(kDoubles, scale), kDoubles,
                  products + (i + row) * product_stride + j);
      }
    }
  }
}

void count_pairs(const std::uint64_t* row, std::size_t words, const std::uint64_t* others, std::size_t count,
                 bool in_both, float* results) {
  std::array<Doubles, 1> counts;
  for (std::size_t i = 0; i < count; i += kDoubleLanes) {
    in_both ? count_bits<true>(row, 1, others + i, count, words, counts)
            : count_bits<false>(row, 1, others + i, count, words, counts);
    hn::StoreU(hn::DemoteTo(kHalfFloats, counts[0]), kHalfFloats, results + i);
  }
}

void spread_columns(const std::uint64_t* columns, std::size_t block_stride, std::size_t count,
                    std::size_t rows, float* values) {
  for (std::size_t column = 0; column < count; ++column) {
    for (std::size_t row = 0; row < rows; row += kFloatLanes, values += kFloatLanes) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(columns + row / 64 * block_stride + column);
      hn::StoreU(add_where_set(hn::Zero(kFloats), hn::Set(kFloats, 1), bytes, row % 64 / kFloatLanes),
                 kFloats, values);
    }
  }
}

const BitKernels* kernel_table() {
  static constexpr BitKernels kTable{transpose_tiles, multiply,    add_rows,      count_rows,
                                     column_products, count_pairs, spread_columns};
  return &kTable;
}

}  // namespace
}  // namespace seqsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
SEQSWEEP_DISPATCH(BitKernels, bit_kernels)
#endif
