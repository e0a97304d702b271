#pragma once

#include <algorithm>

#include "seqsweep/sequences.hpp"

namespace seqsweep {

/// Appends the reverse complement of `bases`, which must not lie in `target`.
inline void append_other_strand(Bases bases, std::vector<std::uint8_t>& target) {
  target.resize(target.size() + bases.size());
  std::ranges::transform(bases, target.rbegin(), complement);
}

inline std::vector<std::uint8_t> other_strand(Bases bases) {
  std::vector<std::uint8_t> other;
  append_other_strand(bases, other);
  return other;
}

}  // namespace seqsweep
