#include "seqsweep/value.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace seqsweep {
namespace {

std::string toml_string(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    const auto code = static_cast<unsigned char>(letter);
    result += std::iscntrl(code) != 0 ? fmt::format("\\u{:04x}", code) : std::string(1, letter);
  }
  return result + '"';
}

std::string toml_key(const std::string& key) {
  const auto is_bare = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  return !key.empty() && std::ranges::all_of(key, is_bare) ? key : toml_string(key);
}

}  // namespace

Value Value::list(std::vector<Value> items) {
  Value value;
  value.type = Type::list;
  value.items = std::move(items);
  return value;
}

Value Value::table(std::initializer_list<std::pair<std::string, Value>> entries) {
  Value value;
  value.type = Type::table;
  for (const auto& [key, item] : entries) value.set(key, item);
  return value;
}

const Value* Value::find(std::string_view key) const {
  const auto found = std::ranges::find(keys, key);
  return found == keys.end() ? nullptr : &items[found - keys.begin()];
}

Value* Value::find(std::string_view key) {
  return const_cast<Value*>(std::as_const(*this).find(key));
}

const Value& Value::at(std::string_view key) const {
  const Value* found = find(key);
  if (found == nullptr) throw std::logic_error(fmt::format("no key '{}' in {}", key, to_toml()));
  return *found;
}

Value& Value::set(std::string_view key, Value value) {
  if (Value* found = find(key)) return *found = std::move(value);
  keys.emplace_back(key);
  return items.emplace_back(std::move(value));
}

void Value::erase(std::string_view key) {
  const auto found = std::ranges::find(keys, key);
  if (found == keys.end()) return;
  items.erase(items.begin() + (found - keys.begin()));
  keys.erase(found);
}

Value Value::without(std::string_view key) const {
  Value rest = *this;
  rest.erase(key);
  return rest;
}

std::vector<Value> Value::as_items() const {
  return is_list() ? items : std::vector<Value>{*this};
}

Value Value::placed_at(const Value& other) const {
  Value placed = *this;
  placed.origin = other.origin;
  for (Value& item : placed.items) {
    if (item.origin.empty()) item = item.placed_at(other);
  }
  return placed;
}

std::string Value::to_toml() const {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    parts.push_back((is_table() ? toml_key(keys[i]) + " = " : "") + items[i].to_toml());
  }
  switch (type) {
    case Type::flag:
      return integer != 0 ? "true" : "false";
    case Type::integer:
      return std::to_string(integer);
    case Type::real: {
      const std::string shortest = fmt::format("{}", real);
      return shortest.find_first_of(".en") == std::string::npos ? shortest + ".0" : shortest;
    }
    case Type::text:
      return toml_string(text);
    case Type::list:
      return fmt::format("[{}]", fmt::join(parts, ", "));
    default:
      return parts.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(parts, ", "));
  }
}

std::string Value::to_label() const {
  if (is_text()) return text;
  if (!is_list() && !is_table()) return to_toml();
  std::string head;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (is_list()) {
      parts.push_back(items[i].to_label());
    } else if (keys[i] == "method" || keys[i] == "use") {
      head = items[i].to_label();
    } else {
      parts.push_back(keys[i] + "=" + items[i].to_label());
    }
  }
  if (is_list()) return parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, "+"));
  return parts.empty() ? head : fmt::format("{}({})", head, fmt::join(parts, ","));
}

}  // namespace seqsweep
