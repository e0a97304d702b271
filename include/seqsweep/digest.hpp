#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "seqsweep/fields.hpp"

namespace seqsweep {

/// A 128-bit content hash. It names tasks, data and cache entries.
struct Digest {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  /// The digest of everything hashed so far, followed by `bytes`.
  [[nodiscard]] Digest with_bytes(std::span<const std::byte> bytes) const;

  [[nodiscard]] Digest with(std::string_view text) const {
    return with_bytes(std::as_bytes(std::span(text)));
  }
  [[nodiscard]] Digest with(const Digest& other) const { return with(other.high).with(other.low); }
  [[nodiscard]] Digest with(double number) const { return with_bytes(std::as_bytes(std::span(&number, 1))); }

  /// Integers are widened, so that a digest does not depend on the type that holds them.
  [[nodiscard]] Digest with(std::integral auto number) const {
    const auto wide = static_cast<std::uint64_t>(number);
    return with_bytes(std::as_bytes(std::span(&wide, 1)));
  }

  template <class Number, class Allocator>
    requires std::is_arithmetic_v<Number>
  [[nodiscard]] Digest with(const std::vector<Number, Allocator>& numbers) const {
    return with_bytes(std::as_bytes(std::span(numbers)));
  }

  [[nodiscard]] std::string hex() const;
  static Digest from_hex(std::string_view text);

  auto operator<=>(const Digest&) const = default;

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, high, low); }
};

template <class... Parts>
Digest digest_of(const Parts&... parts) {
  Digest digest;
  ((digest = digest.with(parts)), ...);
  return digest;
}

}  // namespace seqsweep

template <>
struct std::hash<seqsweep::Digest> {
  std::size_t operator()(const seqsweep::Digest& digest) const noexcept { return digest.low; }
};
