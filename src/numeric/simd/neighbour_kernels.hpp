#pragma once

#include <cstddef>
#include <cstdint>

namespace seqsweep {

/// Distances come in whole blocks, padded with the largest value of their type.
inline constexpr std::size_t kDistanceBlock = 128;

/// Inner loops of the search for nearest rows.
struct NeighbourKernels {
  /// Hamming distances below 256 from one query. `nibbles` has a byte for every four columns of every row:
  /// by block of rows, then by group of columns, then by row.
  void (*bit_distances)(const std::uint64_t* query, const std::uint8_t* nibbles, std::size_t groups,
                        std::size_t rows, std::uint8_t* distances);

  /// Lists, ascending, a few rows among which are the k nearest and all that tie with them.
  std::size_t (*shortlist_bytes)(const std::uint8_t* distances, std::size_t rows, std::size_t k,
                                 std::uint32_t* shortlist);
  std::size_t (*shortlist_floats)(const float* distances, std::size_t rows, std::size_t k,
                                  std::uint32_t* shortlist);
};

const NeighbourKernels& neighbour_kernels();

}  // namespace seqsweep
