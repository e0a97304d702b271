#include "numeric/bit_columns.hpp"

#include "numeric/simd/bit_kernels.hpp"

namespace seqsweep {
namespace {

/// Where a word of a row stands among 64 x 64 tiles.
std::size_t tile_position(std::size_t row, std::size_t word, std::size_t stride) {
  return (row / 64 * stride + word) * 64 + row % 64;
}

}  // namespace

Aligned<std::uint64_t> bit_columns(const FeatureData& matrix, IndexSpan rows) {
  const std::size_t stride = matrix.stride;
  Aligned<std::uint64_t> tiles(round_up(rows.size(), 64) * stride);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint64_t* row = matrix.bits.data() + rows[i] * stride;
    for (std::size_t word = 0; word < stride; ++word) tiles[tile_position(i, word, stride)] = row[word];
  }
  bit_kernels().transpose_tiles(tiles.data(), tiles.size() / 64);
  return tiles;
}

FeatureData transpose_bits(const FeatureData& matrix) {
  const Aligned<std::uint64_t> tiles = bit_columns(matrix, all_indices(matrix.rows));
  FeatureData turned(Storage::bits, matrix.columns, matrix.rows);
  for (std::size_t block = 0; block < turned.stride; ++block) {
    for (std::size_t column = 0; column < matrix.columns; ++column)
      turned.bits[column * turned.stride + block] = tiles[block * matrix.stride * 64 + column];
  }
  return turned;
}

FeatureData take_bit_columns(const FeatureData& matrix, IndexSpan columns) {
  FeatureData taken(Storage::bits, matrix.rows, columns.size());
  const std::size_t stride = taken.stride;
  const Aligned<std::uint64_t> source = bit_columns(matrix, all_indices(matrix.rows));
  Aligned<std::uint64_t> tiles(round_up(matrix.rows, 64) * stride);
  for (std::size_t block = 0; block < words_for(matrix.rows); ++block) {
    const std::uint64_t* from = source.data() + block * matrix.stride * 64;
    std::uint64_t* to = tiles.data() + block * stride * 64;
    for (const std::uint32_t column : columns) *to++ = from[column];
  }
  bit_kernels().transpose_tiles(tiles.data(), tiles.size() / 64);
  for (std::size_t word = 0; word < stride; ++word) {
    for (std::size_t row = 0, rows = matrix.rows; row < rows; ++row) {
      taken.bits[row * stride + word] = tiles[tile_position(row, word, stride)];
    }
  }
  return taken;
}

}  // namespace seqsweep
