#include "methods/encoders/properties.hpp"

#include <algorithm>

#include "methods/encoders/words.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kLongestWord = 4;

std::vector<std::string> table_names() {
  std::vector<std::string> names;
  for (const auto& table : named_property_tables()) names.push_back(table.first);
  return names;
}

/// A list in alphabetical order, or a table by word.
std::vector<double> read_values(const std::string& name, const Value& written) {
  const std::size_t length = std::bit_width(written.items.size()) / 2;
  if (length < 1 || length > kLongestWord || written.items.size() != word_count(length)) {
    throw written.error(
        "property '{}' needs a number for each of the 4, 16, 64 or 256 words of one length, and has {}.",
        name, written.items.size());
  }
  std::vector<double> values;
  for (std::size_t word = 0; word < written.items.size(); ++word) {
    const Value* value = written.is_list() ? &written.items[word] : written.find(spell_word(word, length));
    if (value == nullptr || !value->is_number() || !std::isfinite(value->real)) {
      throw written.error("property '{}' has no number for {}.", name, spell_word(word, length));
    }
    values.push_back(value->real);
  }
  return values;
}

std::vector<Property> read_properties(const Value& written) {
  for (const auto& [name, properties] : named_property_tables()) {
    if (written.text == name) return properties;
  }
  if (!written.is_table() || written.items.empty()) {
    throw written.error("'properties' cannot be {}. Give a table of your own, or a name. {}",
                        written.to_toml(), suggest(written.text, table_names()));
  }
  std::vector<Property> properties;
  for (std::size_t i = 0; i < written.keys.size(); ++i) {
    properties.push_back({written.keys[i], read_values(written.keys[i], written.items[i])});
    if (properties[i].values.size() != properties[0].values.size())
      throw written.items[i].error("all properties must be of words of one length.");
  }
  return properties;
}

}  // namespace

std::vector<double> standardized(std::vector<double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  for (double& value : values) value -= mean;
  const double spread =
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / (count - 1));
  for (double& value : values) value /= spread;
  return values;
}

Parameter PropertyTable::parameter(const char* fallback) {
  return Parameter::any("properties", fallback,
                        "A named table, or your own, as in `{ stiffness = { AA = 0.5, AC = 1.2, ... } }`.")
      .or_words(table_names());
}

PropertyTable::PropertyTable(const Value& written) {
  const std::vector<Property> properties = read_properties(written);
  word_length_ = std::bit_width(properties.front().values.size()) / 2;
  for (const Property& property : properties) names_.push_back(property.name);
  values_.resize((no_word() + 1) * size());
  for (std::size_t i = 0; i < no_word() * size(); ++i) values_[i] = properties[i % size()].values[i / size()];
}

std::vector<std::uint16_t> PropertyTable::words_of(Bases bases) const {
  std::vector<std::uint16_t> words(bases.size() + 1 - word_length_, static_cast<std::uint16_t>(no_word()));
  for_each_word(bases, word_length_, [&](std::size_t start, std::uint64_t word) {
    words[start] = static_cast<std::uint16_t>(word);
  });
  return words;
}

}  // namespace seqsweep
