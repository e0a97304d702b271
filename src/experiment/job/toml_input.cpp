#include "experiment/job/toml_input.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <functional>

namespace seqsweep {
namespace {

using OriginOf = std::function<std::string(const toml::node&)>;

Value convert(const toml::node& node, const OriginOf& origin_of) {
  Value value;
  if (const toml::table* table = node.as_table()) {
    std::vector<const toml::key*> keys;
    for (const auto& entry : *table) keys.push_back(&entry.first);
    std::ranges::sort(
        keys, [](const toml::key* a, const toml::key* b) { return a->source().begin < b->source().begin; });
    value = Value::table();
    for (const toml::key* key : keys) value.set(key->str(), convert(*table->get(key->str()), origin_of));
  } else if (const toml::array* array = node.as_array()) {
    value = Value::list();
    for (const toml::node& item : *array) value.items.push_back(convert(item, origin_of));
  } else if (node.is_string()) {
    value = node.as_string()->get();
  } else if (node.is_integer()) {
    value = node.as_integer()->get();
  } else if (node.is_floating_point()) {
    value = node.as_floating_point()->get();
  } else if (node.is_boolean()) {
    value = node.as_boolean()->get();
  } else {
    throw InputError("{}: no key takes a date or a time. Put it in quotes.", origin_of(node));
  }
  value.origin = origin_of(node);
  return value;
}

}  // namespace

Value parse_toml(std::string_view text, const std::string& file) {
  try {
    return convert(toml::parse(text), [&](const toml::node& node) {
      return fmt::format("{}:{}", file, node.source().begin.line);
    });
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: not valid TOML. {}.", file, error.source().begin.line, error.description());
  }
}

Value parse_toml_value(std::string_view text, const std::string& origin) {
  try {
    return convert(*toml::parse(fmt::format("value = {}", text)).get("value"),
                   [&](const toml::node& /*node*/) { return origin; });
  } catch (const toml::parse_error& error) {
    if (text.starts_with('[') || text.starts_with('{'))
      throw InputError("{}: not valid TOML. {}.", origin, error.description());
    Value value{std::string(text)};
    value.origin = origin;
    return value;
  }
}

}  // namespace seqsweep
