#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "seqsweep/value.hpp"

namespace seqsweep {

/// One key of a method or of a job table, declared once. Checks, messages and help derive from it.
struct Parameter {
  enum class Type : std::uint8_t { flag, integer, real, count_or_share, word, text, part, any };

  std::string name;
  Type type = Type::any;
  Value fallback;  ///< The default. With none, the key is required unless `optional`.
  std::string help;
  std::vector<std::string> words{};  ///< Accepted beside the type's own values.
  std::string part_kind{};           ///< For a nested method: "classifier", "encoder", ...
  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
  bool open_range = false;  ///< The bounds themselves are refused.
  bool is_list = false;     ///< Takes one value or a list, and resolves to a list.
  bool is_optional = false;
  std::string condition_key{};
  std::vector<std::string> condition_words{};

  static Parameter flag(std::string name, bool fallback, std::string help);
  static Parameter integer(std::string name, Value fallback, std::string help);
  static Parameter real(std::string name, Value fallback, std::string help);
  /// A whole number from 1, or a share in (0, 1] written with a decimal point, as in scikit-learn.
  static Parameter count_or_share(std::string name, Value fallback, std::string help);
  /// The first word is the default.
  static Parameter choice(std::string name, std::vector<std::string> words, std::string help);
  static Parameter text(std::string name, Value fallback, std::string help);
  static Parameter part(std::string name, std::string kind, Value fallback, std::string help);
  static Parameter any(std::string name, Value fallback, std::string help);

  Parameter& between(double low, double high);
  Parameter& at_least(double low);
  Parameter& above(double low);
  Parameter& inside(double low, double high);
  Parameter& or_words(std::vector<std::string> accepted);
  Parameter& with_default(Value value);
  Parameter& list();
  Parameter& optional();
  /// Dropped unless the earlier parameter `key` is one of `values`. This is what makes grids conditional.
  Parameter& only_when(std::string key, std::vector<std::string> values);

  /// What it accepts, in words: "a whole number from 1".
  [[nodiscard]] std::string accepts() const;
};

/// Checks a table against its declarations. The result has every default filled in, in declared order.
/// `subject` names the table in messages.
Value resolve_table(const Value& table, std::span<const Parameter> declarations, std::string_view subject);

/// Typed access to a resolved table.
class Parameters {
 public:
  explicit Parameters(Value table) : table_(std::move(table)) {}

  [[nodiscard]] const Value& table() const { return table_; }
  [[nodiscard]] bool has(std::string_view key) const { return table_.find(key) != nullptr; }
  [[nodiscard]] const Value& at(std::string_view key) const { return table_.at(key); }
  [[nodiscard]] bool flag(std::string_view key) const { return at(key).integer != 0; }
  [[nodiscard]] std::size_t count(std::string_view key) const {
    return static_cast<std::size_t>(at(key).integer);
  }
  [[nodiscard]] double real(std::string_view key) const { return at(key).real; }
  [[nodiscard]] const std::string& text(std::string_view key) const { return at(key).text; }
  [[nodiscard]] bool is(std::string_view key, std::string_view word) const {
    return has(key) && at(key).is_text() && text(key) == word;
  }
  /// The enumerator at the place that the key's word has among `words`.
  template <class Enum>
  [[nodiscard]] Enum one_of(std::string_view key, const std::vector<std::string>& words) const {
    return static_cast<Enum>(std::ranges::find(words, text(key)) - words.begin());
  }
  /// For a key that may have been dropped, or may hold a word.
  [[nodiscard]] double real_or(std::string_view key, double otherwise) const {
    return has(key) && at(key).is_number() ? real(key) : otherwise;
  }
  [[nodiscard]] std::vector<std::size_t> counts(std::string_view key) const;
  [[nodiscard]] std::vector<double> reals(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;

 private:
  Value table_;
};

}  // namespace seqsweep
