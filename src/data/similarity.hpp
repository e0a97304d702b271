#pragma once

#include <functional>

#include "seqsweep/sequences.hpp"

namespace seqsweep {

/// Two records match when they align, on either strand, at `identity` over `coverage` of the shorter one and
/// over kShortestMatch bases. A substitution, an insertion and a deletion each count as one difference.
/// Simple repeats are no evidence of kinship, so a match must also hold enough bases outside them.
struct MatchRule {
  double identity;
  double coverage;
};

inline constexpr std::size_t kShortestMatch = 30;

struct MatchHooks {
  std::function<bool(std::uint32_t, std::uint32_t)> is_wanted;  ///< Spares the alignment of other pairs.
  std::function<void(std::uint32_t, std::uint32_t)> found;
};

/// Reports matching pairs among `records`, the earlier one first, in time that is nearly linear in their
/// bases. A large family gives enough pairs to connect it, and not all of them.
void find_matches(const SequenceSet& sequences, IndexSpan records, const MatchRule& rule,
                  const MatchHooks& hooks);

}  // namespace seqsweep
