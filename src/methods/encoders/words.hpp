#pragma once

#include "seqsweep/sequences.hpp"

namespace seqsweep {

constexpr std::size_t word_count(std::size_t length) {
  return std::size_t{1} << 2 * length;
}

inline bool has_ambiguous(Bases bases) {
  std::uint8_t all_bits = 0;
  for (const std::uint8_t base : bases) all_bits |= base;
  return is_ambiguous(all_bits);
}

/// Calls `visit(start, code)` for each window of `length` bases that has no ambiguous one. A code has the
/// bases as its base-4 digits, so codes sort as words do.
template <class Visit>
void for_each_word(Bases bases, std::size_t length, Visit visit) {
  const std::uint64_t mask = word_count(length) - 1;
  std::uint64_t code = 0;
  if (bases.size() >= length && !has_ambiguous(bases)) {
    for (const std::uint8_t base : bases.first(length - 1)) code = 4 * code + base;
    std::size_t start = 0;
#pragma GCC unroll 8
    for (const std::uint8_t last : bases.subspan(length - 1)) {
      code = 4 * code + last;
      visit(start++, code & mask);
    }
    return;
  }
  std::size_t first_whole = length - 1;
  for (std::size_t end = 0; end < bases.size(); ++end) {
    const std::uint8_t base = bases[end];
    code = code << 2 | (base & 3U);
    if (is_ambiguous(base)) [[unlikely]] {
      first_whole = end + length;
    }
    if (end >= first_whole) visit(end + 1 - length, code & mask);
  }
}

constexpr std::uint64_t reverse_complement(std::uint64_t code, std::size_t length) {
  std::uint64_t reversed = 0;
  for (std::size_t i = 0; i < length; ++i, code >>= 2) reversed = reversed << 2 | (3 - (code & 3));
  return reversed;
}

}  // namespace seqsweep
