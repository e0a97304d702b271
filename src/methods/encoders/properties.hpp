#pragma once

#include "seqsweep/parameters.hpp"
#include "seqsweep/sequences.hpp"

namespace seqsweep {

/// A number for each word of one length.
struct Property {
  std::string name;
  std::vector<double> values;
};

const std::vector<std::pair<std::string, std::vector<Property>>>& named_property_tables();

/// To mean 0 and sample standard deviation 1.
std::vector<double> standardized(std::vector<double> values);

/// What an encoder's `properties` asks for: a named table, or the job's own.
class PropertyTable {
 public:
  explicit PropertyTable(const Value& written);

  static Parameter parameter(const char* fallback);

  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] std::size_t word_length() const { return word_length_; }
  [[nodiscard]] const std::string& name(std::size_t property) const { return names_[property]; }

  /// Stands for a window with an ambiguous base. Its properties are zeros.
  [[nodiscard]] std::size_t no_word() const { return std::size_t{1} << 2 * word_length_; }

  /// All properties of a word.
  const double* operator[](std::size_t word) const { return &values_[word * size()]; }

  /// The word that starts at each position, or no_word().
  [[nodiscard]] std::vector<std::uint16_t> words_of(Bases bases) const;

 private:
  std::size_t word_length_ = 0;
  std::vector<std::string> names_;
  std::vector<double> values_;
};

}  // namespace seqsweep
