#include "seqsweep/parameters.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace seqsweep {
namespace {

using Type = Parameter::Type;

// Far above any real count, and low enough for every index type in the program.
constexpr double kLargestInteger = 1e9;

bool in_range(const Parameter& parameter, double number) {
  if (!std::isfinite(number)) return false;
  return parameter.open_range ? number > parameter.lowest && number < parameter.highest
                              : number >= parameter.lowest && number <= parameter.highest;
}

bool has_declared_type(const Parameter& parameter, const Value& value) {
  const bool is_integer = value.type == Value::Type::integer;
  switch (parameter.type) {
    case Type::flag:
      return value.type == Value::Type::flag;
    case Type::integer:
      return is_integer && in_range(parameter, value.real);
    case Type::real:
      return value.is_number() && in_range(parameter, value.real);
    case Type::count_or_share:
      return value.is_number() && value.real > 0 && value.real <= (is_integer ? kLargestInteger : 1);
    case Type::word:
      return false;
    case Type::text:
      return value.is_text() && !value.text.empty();
    default:
      return true;
  }
}

Value resolve_one(const Parameter& parameter, const Value& value, std::string_view subject) {
  if (value.is_text() && std::ranges::count(parameter.words, lower_case(value.text)) > 0) {
    return Value(lower_case(value.text)).placed_at(value);
  }
  if (has_declared_type(parameter, value)) {
    // 1 and 1.0 are one setting, and must have one identity.
    return parameter.type == Type::real ? Value(value.real).placed_at(value) : value;
  }
  if (parameter.type == Type::word && value.is_text()) {
    throw value.error("'{}' of {} cannot be '{}'. {}", parameter.name, subject, value.text,
                      suggest(value.text, parameter.words));
  }
  throw value.error("'{}' of {} must be {}, not {}.", parameter.name, subject, parameter.accepts(),
                    value.to_toml());
}

Value resolve_value(const Parameter& parameter, const Value& value, std::string_view subject) {
  if (!parameter.is_list) return resolve_one(parameter, value, subject);
  Value list = Value::list().placed_at(value);
  for (const Value& item : value.as_items()) list.items.push_back(resolve_one(parameter, item, subject));
  const bool may_be_empty = parameter.fallback.is_list() && parameter.fallback.items.empty();
  if (list.items.empty() && !may_be_empty)
    throw value.error("'{}' of {} must not be empty.", parameter.name, subject);
  return list;
}

bool applies(const Parameter& parameter, const Value& resolved) {
  if (parameter.condition_key.empty()) return true;
  const Value* condition = resolved.find(parameter.condition_key);
  return condition != nullptr && std::ranges::count(parameter.condition_words, condition->to_label()) > 0;
}

std::string describe_range(const Parameter& parameter) {
  const bool has_top = std::isfinite(parameter.highest);
  if (!std::isfinite(parameter.lowest)) return "";
  if (parameter.open_range) {
    return fmt::format(" above {}{}", parameter.lowest,
                       has_top ? fmt::format(" and below {}", parameter.highest) : "");
  }
  return fmt::format(" from {}{}", parameter.lowest, has_top ? fmt::format(" to {}", parameter.highest) : "");
}

template <class Item>
std::vector<Item> convert_items(const Value& list, auto member) {
  std::vector<Item> converted;
  converted.reserve(list.items.size());
  for (const Value& item : list.items) converted.push_back(static_cast<Item>(item.*member));
  return converted;
}

}  // namespace

Parameter Parameter::flag(std::string name, bool fallback, std::string help) {
  return {std::move(name), Type::flag, fallback, std::move(help)};
}

Parameter Parameter::integer(std::string name, Value fallback, std::string help) {
  return Parameter{std::move(name), Type::integer, std::move(fallback), std::move(help)}.between(
      0, kLargestInteger);
}

Parameter Parameter::real(std::string name, Value fallback, std::string help) {
  return {std::move(name), Type::real, std::move(fallback), std::move(help)};
}

Parameter Parameter::count_or_share(std::string name, Value fallback, std::string help) {
  return {std::move(name), Type::count_or_share, std::move(fallback), std::move(help)};
}

Parameter Parameter::choice(std::string name, std::vector<std::string> words, std::string help) {
  return {std::move(name), Type::word, words.front(), std::move(help), std::move(words)};
}

Parameter Parameter::text(std::string name, Value fallback, std::string help) {
  return {std::move(name), Type::text, std::move(fallback), std::move(help)};
}

Parameter Parameter::part(std::string name, std::string kind, Value fallback, std::string help) {
  return {std::move(name), Type::part, std::move(fallback), std::move(help), {}, std::move(kind)};
}

Parameter Parameter::any(std::string name, Value fallback, std::string help) {
  return {std::move(name), Type::any, std::move(fallback), std::move(help)};
}

Parameter& Parameter::between(double low, double high) {
  lowest = low;
  highest = high;
  return *this;
}

Parameter& Parameter::at_least(double low) {
  return between(low, highest);
}

Parameter& Parameter::above(double low) {
  return inside(low, highest);
}

Parameter& Parameter::inside(double low, double high) {
  open_range = true;
  return between(low, high);
}

Parameter& Parameter::or_words(std::vector<std::string> accepted) {
  words = std::move(accepted);
  return *this;
}

Parameter& Parameter::with_default(Value value) {
  fallback = std::move(value);
  return *this;
}

Parameter& Parameter::list() {
  is_list = true;
  return *this;
}

Parameter& Parameter::optional() {
  is_optional = true;
  return *this;
}

Parameter& Parameter::only_when(std::string key, std::vector<std::string> values) {
  condition_key = std::move(key);
  condition_words = std::move(values);
  return *this;
}

std::string Parameter::accepts() const {
  std::vector<std::string> forms;
  if (type == Type::flag) forms.emplace_back("true or false");
  if (type == Type::integer) forms.push_back("a whole number" + describe_range(*this));
  if (type == Type::real) forms.push_back("a number" + describe_range(*this));
  if (type == Type::count_or_share) forms.emplace_back("a count from 1 or a share up to 1.0");
  if (type == Type::text) forms.emplace_back("text in quotes");
  if (type == Type::any && is_list) forms.emplace_back("a name or a table");
  if (type == Type::part) forms.push_back("any " + part_kind);
  for (const std::string& word : words) forms.push_back(Value(word).to_toml());
  return fmt::format("{}{}", fmt::join(forms, " or "), is_list ? ", or a list of them" : "");
}

Value resolve_table(const Value& table, std::span<const Parameter> declarations, std::string_view subject) {
  if (!table.is_table())
    throw table.error("{} must be a table of keys and values, not {}.", subject, table.to_toml());
  std::vector<std::string> names;
  for (const Parameter& parameter : declarations) names.push_back(parameter.name);
  for (std::size_t i = 0; i < table.keys.size(); ++i) {
    if (std::ranges::count(names, table.keys[i]) > 0) continue;
    throw table.items[i].error("unknown key '{}' in {}. {}", table.keys[i], subject,
                               suggest(table.keys[i], names));
  }

  Value resolved = Value::table().placed_at(table);
  for (const Parameter& parameter : declarations) {
    const Value* given = table.find(parameter.name);
    if (given == nullptr && parameter.fallback.type == Value::Type::none) {
      if (parameter.is_optional || !applies(parameter, resolved)) continue;
      throw table.error("{} needs the key '{}'. {}", subject, parameter.name, parameter.help);
    }
    Value value =
        resolve_value(parameter, given != nullptr ? *given : parameter.fallback.placed_at(table), subject);
    if (applies(parameter, resolved)) resolved.set(parameter.name, std::move(value));
  }
  return resolved;
}

std::vector<std::size_t> Parameters::counts(std::string_view key) const {
  return convert_items<std::size_t>(at(key), &Value::integer);
}

std::vector<double> Parameters::reals(std::string_view key) const {
  return convert_items<double>(at(key), &Value::real);
}

std::vector<std::string> Parameters::texts(std::string_view key) const {
  return convert_items<std::string>(at(key), &Value::text);
}

}  // namespace seqsweep
