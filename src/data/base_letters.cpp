#include "data/base_letters.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

#include "seqsweep/sequences.hpp"

namespace seqsweep {
namespace {

constexpr std::uint8_t kNotABase = 128;

constexpr auto kBaseOfLetter = [] {
  std::array<std::uint8_t, 256> bases{};
  bases.fill(kNotABase);
  for (std::size_t base = 0; base < kBaseLetters.size(); ++base) {
    const auto letter = static_cast<unsigned char>(kBaseLetters[base]);
    bases[letter] = bases[letter - 'A' + 'a'] = static_cast<std::uint8_t>(base);
  }
  bases['U'] = bases['u'] = bases['T'];
  return bases;
}();

/// False unless all are A, C, G or T, in either case. It has no table, so that the compiler uses vectors.
bool translate_plain(std::string_view letters, std::uint8_t* __restrict bases) {
  constexpr std::size_t kRun = 16;
  if (letters.size() < kRun) return false;
  std::array<std::uint8_t, kRun> misses{};
  for (std::size_t end = kRun; end < letters.size() + kRun; end += kRun) {
    const std::size_t first = std::min(end, letters.size()) - kRun;
#pragma GCC unroll 1
    for (std::size_t i = 0; i < kRun; ++i) {
      const auto lower = static_cast<std::uint8_t>(letters[first + i] | 0x20);
      const auto is = [lower](std::uint8_t letter, std::uint8_t value) -> std::uint8_t {
        return lower == letter ? value : 0;
      };
      const std::uint8_t from_one = is('a', 1) | is('c', 2) | is('g', 3) | is('t', 4);
      bases[first + i] = from_one - 1;
      misses[i] |= bases[first + i];
    }
  }
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(misses);
  return ((low | high) & 0x8080'8080'8080'8080) == 0;
}

InputError bad_letter(char letter, std::string_view id, const Place& place) {
  const auto code = static_cast<unsigned char>(letter);
  const std::string shown =
      std::isprint(code) != 0 ? fmt::format("'{}'", letter) : fmt::format("byte 0x{:02x}", code);
  std::string_view remedy = "Mend the record, or write N for an unknown base.";
  if (std::string_view("EFILPQefilpq").find(letter) != std::string_view::npos)
    remedy = "Is it protein, or other text?";
  if (letter == '-' || letter == '.') remedy = "Remove alignment gaps, or write N for them.";
  return place.error("record '{}' has {}, which is not an IUPAC letter for DNA or RNA. {}", id, shown,
                     remedy);
}

}  // namespace

bool looks_like_sequence(std::string_view text) {
  const auto plain = std::ranges::count_if(text, [](unsigned char letter) {
    return !is_ambiguous(kBaseOfLetter[letter]) || letter == 'N' || letter == 'n';
  });
  return 4 * static_cast<std::size_t>(plain) > 3 * text.size();
}

void append_bases(std::string_view letters, std::string_view id, const Place& place,
                  std::vector<std::uint8_t>& bases) {
  const std::size_t start = bases.size();
  bases.resize(start + letters.size());
  std::uint8_t* next = bases.data() + start;
  if (translate_plain(letters, next)) return;
  std::uint8_t all_bits = 0;
  for (const unsigned char letter : letters) all_bits |= * next++ = kBaseOfLetter[letter];
  if (all_bits < kNotABase) return;
  bases.resize(start);
  for (const char letter : letters) {
    const std::uint8_t base = kBaseOfLetter[static_cast<unsigned char>(letter)];
    if (base != kNotABase) {
      bases.push_back(base);
    } else if (std::isspace(static_cast<unsigned char>(letter)) == 0) {
      throw bad_letter(letter, id, place);
    }
  }
}

}  // namespace seqsweep
