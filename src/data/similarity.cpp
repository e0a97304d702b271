// Seed and extend: places that agree in a spaced word are aligned.

#include "data/similarity.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_set>
#include <utility>

#include "data/aligner.hpp"

namespace seqsweep {
namespace {

/// The bases that a seed compares. Wherever 3 substitutions fall among 30 bases, one of these patterns fits
/// between them on one of the strands. The unbroken one finds most matches that have gaps.
constexpr std::array<std::uint32_t, 4> kPatterns{0b111111111111111, 0b11011110110100100110111,
                                                 0b11111100010010111001111, 0b11010000110111011110001011};

/// A place is aligned with this many others that have its seed, which keeps common words from taking
/// quadratic time.
constexpr std::size_t kNeighbours = 16;

struct Seeded {
  std::uint64_t window;  // The pattern's whole span, at two bits a base.
  StrandPlace place;
};

/// A pattern at two bits a base.
std::uint64_t mask_of(std::uint32_t pattern) {
  std::uint64_t mask = 0;
  for (std::uint32_t bit = 0; bit < 32; ++bit) mask |= std::uint64_t{pattern >> bit & 1} * 3 << 2 * bit;
  return mask;
}

/// Calls `visit` for each place where the pattern fits, except in repeats and over ambiguous bases.
void for_each_seed(const Strands& strands, std::uint32_t pattern, auto visit) {
  const auto span = static_cast<std::uint32_t>(std::bit_width(pattern));
  const std::uint32_t in_span = (1U << span) - 1;
  const std::uint64_t whole = mask_of(in_span);
  for (std::uint32_t strand = 0; strand < strands.size(); ++strand) {
    const Bases bases = strands[strand];
    const auto novelty = strands.novelty(strand);
    std::uint64_t window = 0;
    std::uint32_t unknown = ~0U;
    std::uint32_t novel = 0;
    for (std::uint32_t end = 0; end < bases.size(); ++end) {
      window = window << 2 | (bases[end] & 3);
      unknown = unknown << 1 | (is_ambiguous(bases[end]) ? 1 : 0);
      novel = novel << 1 | novelty[end];
      if ((unknown & pattern) == 0 && 3 * std::popcount(novel & in_span) >= static_cast<int>(span))
        visit(Seeded{window & whole, {strand, end + 1 - span}});
    }
  }
}

using Buckets = std::array<std::vector<Seeded>, 512>;

/// Calls `visit(earlier, later)` for places with the same seed. They are first dealt into buckets that fit
/// the cache, and for large data a share at a time, which bounds the memory.
void for_each_shared_seed(const Strands& strands, std::uint32_t pattern, Buckets& buckets, auto visit) {
  const std::uint64_t mask = mask_of(pattern);
  const auto hash_of = [mask](const Seeded& seed) { return (seed.window & mask) * 0x9e3779b97f4a7c15; };
  const std::size_t shares = std::bit_ceil(std::min<std::size_t>(1 + (strands.total_length() >> 25), 8));
  for (std::vector<Seeded>& seeds : buckets) seeds.reserve(strands.total_length() / shares / buckets.size());
  Indices latest;
  Indices previous;
  for (std::size_t share = 0; share < shares; ++share) {
    for_each_seed(strands, pattern, [&](const Seeded& seed) {
      const std::uint64_t top = hash_of(seed) >> 52;
      if ((top & (shares - 1)) != share) return;
      std::vector<Seeded>& seeds = buckets[top / 8];
      // There are more buckets than the processor follows by itself.
      if (seeds.size() + 8 < seeds.capacity()) __builtin_prefetch(seeds.data() + seeds.size() + 8, 1);
      seeds.push_back(seed);
    });
    for (std::vector<Seeded>& seeds : buckets) {
      // Chains of seeds by hash, counted from 1.
      latest.assign(std::bit_ceil(4 * seeds.size()), 0);
      previous.assign(seeds.size() + 1, 0);
      for (std::uint32_t i = 1; i <= seeds.size(); ++i) {
        const Seeded& seed = seeds[i - 1];
        std::uint32_t other = previous[i] =
            std::exchange(latest[hash_of(seed) >> 26 & (latest.size() - 1)], i);
        for (std::size_t tries = 0; other != 0 && tries < kNeighbours; other = previous[other], ++tries) {
          if (((seeds[other - 1].window ^ seed.window) & mask) == 0) visit(seeds[other - 1], seed);
        }
      }
      seeds.clear();
    }
  }
}

int count_mismatches(const Seeded& a, const Seeded& b) {
  const std::uint64_t unlike = a.window ^ b.window;
  return std::popcount((unlike | unlike >> 1) & 0x5555555555555555);
}

/// Long relatives that fall short of the rule share many seeds. A few on each diagonal are enough to try.
class TriedPlaces {
 public:
  bool is_new(StrandPlace a, StrandPlace b, std::size_t needed_length) {
    constexpr std::size_t kCheapLength = 64;
    if (needed_length < kCheapLength) return true;
    const auto stretch = static_cast<std::uint32_t>(a.offset / (needed_length / 4));
    const std::array key{a.strand, b.strand, a.offset - b.offset, stretch};
    return tried_.insert(Digest().with_bytes(std::as_bytes(std::span(key))).low).second;
  }

 private:
  std::unordered_set<std::uint64_t> tried_;
};

}  // namespace

void find_matches(const SequenceSet& sequences, IndexSpan records, const MatchRule& rule,
                  const MatchHooks& hooks) {
  Indices long_enough(records.begin(), records.end());
  std::erase_if(long_enough, [&](std::uint32_t record) { return sequences[record].size() < kShortestMatch; });
  const Strands strands(sequences, long_enough);
  Aligner aligner(strands, rule);
  TriedPlaces tried;
  const int most_mismatches = aligner.allowed_differences(kShortestMatch);
  // Pairs lie far apart in memory, so each is fetched well before it is aligned.
  std::vector<std::pair<StrandPlace, StrandPlace>> waiting;
  const auto align_waiting = [&] {
    std::erase_if(waiting, [&](const auto& pair) { return !aligner.has_room(pair.first, pair.second); });
    for (const auto& [a, b] : waiting) {
      __builtin_prefetch(&strands[a.strand][a.offset]);
      __builtin_prefetch(&strands[b.strand][b.offset]);
    }
    for (const auto& [a, b] : std::exchange(waiting, {})) {
      const std::uint32_t first = long_enough[a.strand / 2];
      const std::uint32_t second = long_enough[b.strand / 2];
      if (hooks.is_wanted(first, second) && tried.is_new(a, b, aligner.needed_length(a.strand, b.strand)) &&
          aligner.matches(a, b)) {
        hooks.found(first, second);
      }
    }
  };
  Buckets buckets;
  for (const std::uint32_t pattern : kPatterns) {
    for_each_shared_seed(strands, pattern, buckets, [&](const Seeded& earlier, const Seeded& later) {
      // The unbroken pattern meets each pair on both strands, and one will do.
      if (pattern == kPatterns.front() ? earlier.place.strand % 2 == 1
                                       : count_mismatches(earlier, later) > most_mismatches)
        return;
      if (earlier.place.strand / 2 != later.place.strand / 2)
        waiting.emplace_back(earlier.place, later.place);
      if (waiting.size() == 256) align_waiting();
    });
  }
  align_waiting();
}

}  // namespace seqsweep
