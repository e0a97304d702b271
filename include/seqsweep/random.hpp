#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "seqsweep/digest.hpp"

namespace seqsweep {

/// A place in the tree of random streams: the job's seed, the repeat, the fold path, the step.
struct Seed {
  std::uint64_t value = 0;

  template <class... Place>
  [[nodiscard]] Seed child(const Place&... place) const {
    return {digest_of(value, place...).low};
  }
};

/// SplitMix64. The distributions are spelt out because those of <random> differ between libraries.
class Random {
 public:
  explicit Random(Seed seed) : state_(seed.value) {}

  std::uint64_t bits() {
    state_ += 0x9e3779b97f4a7c15;
    std::uint64_t mixed = (state_ ^ (state_ >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1.0p-53; }

  /// In [0, limit), for a limit of up to 2^32.
  std::uint32_t below(std::size_t limit) {
    return static_cast<std::uint32_t>(uniform() * static_cast<double>(limit));
  }

  void shuffle(auto& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, state_); }

 private:
  std::uint64_t state_;
};

}  // namespace seqsweep
