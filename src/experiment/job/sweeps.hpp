#pragma once

#include <functional>

#include "seqsweep/random.hpp"
#include "seqsweep/value.hpp"

namespace seqsweep {

inline constexpr std::size_t kMostVariants = 20'000;

/// The option that one choice took.
struct Setting {
  std::string key;
  std::string value;

  bool operator==(const Setting&) const = default;
  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, key, value); }
};

/// Such as "c=8,gamma=0.5".
std::string settings_label(const std::vector<Setting>& settings);

struct Variant {
  Value value;
  std::vector<Setting> settings;
};

/// Whether this is `{ each = ... }` or `{ grid = ... }`.
bool is_choice(const Value& value);

/// The first choice of one kind, "each" or "grid", anywhere in `value`.
const Value* find_choice(const Value& value, std::string_view kind);

/// Called after every choice is made, since an option may name a part that has choices of its own.
using Reveal = std::function<void(Value&)>;

/// Every way to make the choices of one kind. A setting's key is the shortest end of its path that tells
/// it from the others.
std::vector<Variant> all_variants(const Value& value, std::string_view kind, const Reveal& reveal);

/// Up to `count` grid variants, drawn without listing the grid. Those that `is_new` refuses do not count.
/// A larger count only adds to the list.
std::vector<Variant> random_variants(const Value& value, std::size_t count, Seed seed, const Reveal& reveal,
                                     const std::function<bool(const Value&)>& is_new);

}  // namespace seqsweep
