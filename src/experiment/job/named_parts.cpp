#include "experiment/job/named_parts.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "experiment/job/sweeps.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kDeepestNesting = 32;
constexpr std::size_t kMostParts = 10'000;

class Inliner {
 public:
  explicit Inliner(const Value& job) : job_(job) {}

  void inline_keys(Value& table, std::span<const Parameter> keys, std::size_t depth) {
    for (const Parameter& key : keys) {
      Value* value = table.find(key.name);
      if (value != nullptr && key.type == Parameter::Type::part) inline_part(*value, key, depth + 1);
    }
  }

 private:
  [[nodiscard]] Value parts_of(std::string_view kind) const {
    const Value* section = job_.find(kind == "encoder" ? "features" : fmt::format("{}s", kind));
    return section != nullptr ? *section : Value::table();
  }

  /// A named part, or else a method with its defaults.
  [[nodiscard]] Value look_up(const Value& name, const Parameter& key) const {
    const Value parts = parts_of(key.part_kind);
    if (const Value* part = parts.find(name.text)) return *part;
    if (find_method(key.part_kind, name.text) != nullptr)
      return Value::table({{"method", name}}).placed_at(name);
    std::vector<std::string> names = parts.keys;
    std::ranges::copy(method_names(key.part_kind), std::back_inserter(names));
    std::ranges::copy(key.words, std::back_inserter(names));
    throw name.error("unknown {} '{}'. {}", key.part_kind, name.to_label(), suggest(name.to_label(), names));
  }

  void inline_part(Value& part, const Parameter& key, std::size_t depth) {
    if (depth > kDeepestNesting || ++parts_seen_ > kMostParts) {
      throw part.error("parts nest more than {} deep, or number more than {}. Does one name itself?",
                       kDeepestNesting, kMostParts);
    }
    if (is_choice(part) || (part.is_text() && std::ranges::count(key.words, lower_case(part.text)) > 0))
      return;
    if (part.is_text()) {
      part = look_up(part, key);
      return inline_part(part, key, depth + 1);
    }
    if (part.is_list()) {
      for (Value& item : part.items) {
        inline_part(item, key, depth + 1);
        if (item.is_list() && key.part_kind == "encoder")
          item = Value::table({{"method", "concat"}, {"features", item}}).placed_at(item);
      }
      return;
    }
    if (const Value* used = part.find("use"); used != nullptr && !is_choice(*used)) {
      part = varied(look_up(*used, key), part, key, depth);
      return inline_part(part, key, depth + 1);
    }
    const Value* name = part.find("method");
    const Method* method = name != nullptr ? find_method(key.part_kind, name->text) : nullptr;
    if (method != nullptr) inline_keys(part, method->keys(), depth);
  }

  Value varied(Value base, const Value& changes, const Parameter& key, std::size_t depth) {
    inline_part(base, key, depth + 1);
    if (base.is_list() && key.part_kind == "encoder")
      base = Value::table({{"method", "concat"}, {"features", base}}).placed_at(base);
    if (!base.is_table() || is_choice(base)) throw changes.error("'use' needs a part that is one method.");
    for (std::size_t i = 0; i < changes.keys.size(); ++i) {
      if (changes.keys[i] != "use") base.set(changes.keys[i], changes.items[i]);
    }
    return base;
  }

  const Value& job_;
  std::size_t parts_seen_ = 0;
};

}  // namespace

void inline_named_parts(Value& table, std::span<const Parameter> keys, const Value& job) {
  Inliner(job).inline_keys(table, keys, 0);
}

}  // namespace seqsweep
