// Seed and extend: places that agree in a spaced word are aligned.

#include "data/similarity.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_set>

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
  std::uint64_t word;
  StrandPlace place;
};

/// Calls `visit` for each place where the pattern fits, except in repeats and over ambiguous bases.
void for_each_seed(const Strands& strands, std::uint32_t pattern, auto visit) {
  const auto span = static_cast<std::uint32_t>(std::bit_width(pattern));
  std::uint64_t mask = 0;
  for (std::uint32_t bit = 0; bit < span; ++bit) mask |= std::uint64_t{pattern >> bit & 1} * 3 << 2 * bit;
  for (std::uint32_t strand = 0; strand < strands.size(); ++strand) {
    const Bases bases = strands[strand];
    const auto novelty = strands.novelty(strand);
    std::uint64_t window = 0;
    std::uint32_t unknown = ~0U;
    std::uint32_t novel = 0;
    for (std::uint32_t end = 0; end < bases.size(); ++end) {
      window = window << 2 | (bases[end] & 3);
      unknown = unknown << 1 | (is_ambiguous(bases[end]) ? 1 : 0);
      novel = (novel << 1 | novelty[end]) & ((1U << span) - 1);
      if ((unknown & pattern) == 0 && 3 * std::popcount(novel) >= static_cast<int>(span))
        visit(Seeded{window & mask, {strand, end + 1 - span}});
    }
  }
}

/// Sorted by word. Most seeds occur once, and a first pass over a table of bits spares storing those.
std::vector<Seeded> repeated_seeds(const Strands& strands, std::uint32_t pattern) {
  const int bits = static_cast<int>(std::bit_width(strands.total_length() | 1024)) + 2;
  const auto slot_of = [bits](const Seeded& seed) {
    return (seed.word ^ seed.word >> 23) * 0x9e3779b97f4a7c15 >> (64 - bits);
  };
  // Each entry has 32 slots: its low half marks those seen, and its high half those seen again.
  std::vector<std::uint64_t> seen(std::size_t{1} << (bits - 5));
  for_each_seed(strands, pattern, [&](const Seeded& seed) {
    const std::uint64_t slot = slot_of(seed);
    const std::uint64_t bit = std::uint64_t{1} << slot % 32;
    seen[slot / 32] |= bit | (seen[slot / 32] & bit) << 32;
  });
  std::vector<Seeded> seeds;
  for_each_seed(strands, pattern, [&](const Seeded& seed) {
    const std::uint64_t slot = slot_of(seed);
    if ((seen[slot / 32] >> (32 + slot % 32) & 1) != 0) seeds.push_back(seed);
  });
  std::ranges::stable_sort(seeds, {}, &Seeded::word);
  return seeds;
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
  for (const std::uint32_t pattern : kPatterns) {
    const std::vector<Seeded> seeds = repeated_seeds(strands, pattern);
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      for (std::size_t back = 1; back <= std::min(i, kNeighbours) && seeds[i - back].word == seeds[i].word;
           ++back) {
        const StrandPlace a = seeds[i - back].place;
        const StrandPlace b = seeds[i].place;
        const std::uint32_t first = long_enough[a.strand / 2];
        const std::uint32_t second = long_enough[b.strand / 2];
        if (first != second && hooks.is_wanted(first, second) &&
            tried.is_new(a, b, aligner.needed_length(a.strand, b.strand)) && aligner.matches(a, b)) {
          hooks.found(first, second);
        }
      }
    }
  }
}

}  // namespace seqsweep
