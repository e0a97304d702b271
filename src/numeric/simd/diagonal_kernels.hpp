#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace seqsweep {

/// A panel holds several sequences side by side, one a byte lane. For each position it has a plane for each
/// base, which is kMatch in the lanes that have that base there, and a last plane that matches nothing.
inline constexpr std::size_t kPlanes = 5;
inline constexpr std::uint8_t kMatch = 0xff;
/// Stands in all planes just before a sequence and just after it, and spoils any window that it is in.
inline constexpr std::uint8_t kBorder = 64;
/// Positions that may be read before a panel's first and after its last.
inline constexpr std::size_t kPanelMargin = 4;

/// A query against a panel, along the diagonals on which query position i meets panel position i + shift.
struct Diagonals {
  std::span<const std::uint32_t> query;  ///< For each base: (kPlanes * position + plane) * lanes.
  const std::uint8_t* panel;             ///< At its position 0.
  std::ptrdiff_t panel_length;
  std::ptrdiff_t first_shift;
  std::ptrdiff_t last_shift;
};

/// What each cell of a diagonal adds: `factor` times the weight of its count, less `skipped`.
struct CellWeights {
  std::array<std::uint8_t, 16> by_count{};
  std::uint8_t skipped = 0;
  double factor = 1;
};

/// Both add to one sum a lane. Sum i is that of lane i % (lanes / 4) * 4 + i / (lanes / 4).
struct DiagonalKernels {
  std::size_t lanes;

  /// The count is the matches in the `width` cells that end at a cell.
  void (*add_windows)(const Diagonals& diagonals, std::size_t width, const CellWeights& weights,
                      double* sums);

  /// The count is the length of the run of matches that ends at a cell, up to `longest`.
  void (*add_runs)(const Diagonals& diagonals, std::size_t longest, const CellWeights& weights, double* sums);
};

const DiagonalKernels& diagonal_kernels();

}  // namespace seqsweep
