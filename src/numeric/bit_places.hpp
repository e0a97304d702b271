#pragma once

#include <bit>
#include <cstdint>

namespace seqsweep {

/// Appends `first` plus the place of each set bit, and returns the list's new end. It writes several at a
/// time, since their number cannot be predicted, and so up to `kAtOnce` past that end. Inlined, it takes on
/// the instruction set of its caller.
template <int kAtOnce>
[[gnu::always_inline]] inline std::uint32_t* append_places(std::uint64_t bits, std::uint32_t first,
                                                           std::uint32_t* list) {
  std::uint32_t* const end = list + std::popcount(bits);
  do {
#pragma GCC unroll 8
    for (int i = 0; i < kAtOnce; ++i, bits &= bits - 1)
      *list++ = first + std::countr_zero(bits | std::uint64_t{1} << 63);
  } while (bits != 0);
  return end;
}

}  // namespace seqsweep
