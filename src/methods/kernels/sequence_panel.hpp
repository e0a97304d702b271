#pragma once

#include "numeric/simd/diagonal_kernels.hpp"
#include "seqsweep/feature_matrix.hpp"
#include "seqsweep/sequences.hpp"

namespace seqsweep {

/// As many sequences as a vector has bytes, laid out for the diagonal kernels.
class SequencePanel {
 public:
  /// Sum i of a kernel is then that of `rows[i]`.
  SequencePanel(const Sequences& sequences, IndexSpan rows) : rows_(rows.begin(), rows.end()) {
    const std::size_t lanes = diagonal_kernels().lanes;
    for (const std::uint32_t row : rows) length_ = std::max(length_, sequences[row].size());
    bytes_.resize((length_ + 2 * kPanelMargin) * kPlanes * lanes);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Bases bases = sequences[rows[i]];
      std::uint8_t* lane = &bytes_[i % (lanes / 4) * 4 + i / (lanes / 4)];
      const auto cell = [&](std::size_t position, std::size_t plane) -> std::uint8_t& {
        return lane[(position * kPlanes + plane) * lanes];
      };
      for (std::size_t plane = 0; plane < kPlanes; ++plane)
        cell(kPanelMargin - 1, plane) = cell(kPanelMargin + bases.size(), plane) = kBorder;
      for (std::size_t position = 0; position < bases.size(); ++position) {
        if (!is_ambiguous(bases[position])) cell(kPanelMargin + position, bases[position]) = kMatch;
      }
    }
  }

  /// A sequence as Diagonals wants it.
  static Indices as_query(Bases bases) {
    const std::size_t lanes = diagonal_kernels().lanes;
    Indices query(bases.size());
    for (std::size_t i = 0; i < bases.size(); ++i) {
      query[i] =
          static_cast<std::uint32_t>((kPlanes * i + std::min<std::size_t>(bases[i], kPlanes - 1)) * lanes);
    }
    return query;
  }

  [[nodiscard]] const Indices& rows() const { return rows_; }

  /// Every diagonal.
  [[nodiscard]] Diagonals against(const Indices& query) const {
    const auto length = static_cast<std::ptrdiff_t>(length_);
    return {query, &bytes_[kPanelMargin * kPlanes * diagonal_kernels().lanes], length, 1 - std::ssize(query),
            length - 1};
  }

 private:
  Indices rows_;
  std::size_t length_ = 0;
  Aligned<std::uint8_t> bytes_;
};

}  // namespace seqsweep
