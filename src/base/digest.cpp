#include "seqsweep/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <array>

namespace seqsweep {

Digest Digest::with_bytes(std::span<const std::byte> bytes) const {
  const XXH128_hash_t part = XXH3_128bits(bytes.data(), bytes.size());
  const std::array<std::uint64_t, 4> both{high, low, part.high64, part.low64};
  const XXH128_hash_t joined = XXH3_128bits(both.data(), sizeof both);
  return {joined.high64, joined.low64};
}

std::string Digest::hex() const {
  return fmt::format("{:016x}{:016x}", high, low);
}

Digest Digest::from_hex(std::string_view text) {
  const auto half = [&](std::size_t start) {
    return std::stoull(std::string(text.substr(start, 16)), nullptr, 16);
  };
  return {half(0), half(16)};
}

}  // namespace seqsweep
