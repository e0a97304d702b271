#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "seqsweep/error.hpp"
#include "seqsweep/fields.hpp"

namespace seqsweep {

/// A piece of a job file. It remembers where it was written, for error messages.
struct Value {
  enum class Type : std::uint8_t { none, flag, integer, real, text, list, table };

  Type type = Type::none;
  std::int64_t integer = 0;  ///< Also holds a flag.
  double real = 0;           ///< Also holds an integer's value.
  std::string text;
  std::vector<Value> items;       ///< Of a list or a table.
  std::vector<std::string> keys;  ///< Of a table, in the order written.
  std::string origin;             ///< Such as "job.toml:12".

  Value() = default;
  // NOLINTBEGIN(google-explicit-constructor): literals stand for values in declarations.
  Value(bool flag) : type(Type::flag), integer(flag ? 1 : 0) {}
  Value(std::int64_t number) : type(Type::integer), integer(number), real(static_cast<double>(number)) {}
  Value(int number) : Value(std::int64_t{number}) {}
  Value(double number) : type(Type::real), real(number) {}
  Value(std::string words) : type(Type::text), text(std::move(words)) {}
  Value(const char* words) : Value(std::string(words)) {}
  // NOLINTEND(google-explicit-constructor)

  static Value list(std::vector<Value> items = {});
  static Value table(std::initializer_list<std::pair<std::string, Value>> entries = {});

  [[nodiscard]] bool is_text() const { return type == Type::text; }
  [[nodiscard]] bool is_list() const { return type == Type::list; }
  [[nodiscard]] bool is_table() const { return type == Type::table; }
  [[nodiscard]] bool is_number() const { return type == Type::integer || type == Type::real; }

  /// Null when this is not a table or lacks the key.
  [[nodiscard]] const Value* find(std::string_view key) const;
  Value* find(std::string_view key);
  [[nodiscard]] const Value& at(std::string_view key) const;
  Value& set(std::string_view key, Value value);
  void erase(std::string_view key);
  [[nodiscard]] Value without(std::string_view key) const;

  /// A list's items, or else this value alone.
  [[nodiscard]] std::vector<Value> as_items() const;

  /// This value, marked as written where `other` was.
  [[nodiscard]] Value placed_at(const Value& other) const;

  /// Inline TOML.
  [[nodiscard]] std::string to_toml() const;

  /// Compact and without quotes, for names.
  [[nodiscard]] std::string to_label() const;

  /// An error that points at this value.
  template <class... Arguments>
  [[nodiscard]] InputError error(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    return InputError("{}{}{}", origin, origin.empty() ? "" : ": ",
                      fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, type, integer, real, text, items, keys, origin);
  }
};

}  // namespace seqsweep
