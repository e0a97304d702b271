#include "analysis/csv.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/text.hpp"

namespace seqsweep {
namespace {

void append_shortest(std::string& text, auto number) {
  if (number == 0) return text.push_back('0');
  std::array<char, 32> digits{};
  text.append(
      digits.data(),
      std::to_chars(digits.begin(), digits.end(), std::isnan(number) ? std::abs(number) : number).ptr);
}

}  // namespace

std::string& CsvText::begin_cell() {
  if (std::exchange(row_has_cells_, true)) text_ += ',';
  return text_;
}

void CsvText::add(std::string_view text) {
  begin_cell();
  const bool is_formula = text.size() > 1 &&
                          std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos &&
                          !parse_number(text);
  // Semicolons and tabs too, since a spreadsheet may split at those.
  const bool needs_quotes = text.find_first_of(",;\t\"\n\r") != std::string_view::npos;
  if (needs_quotes) text_ += '"';
  if (is_formula) text_ += '\'';
  for (const char letter : text) {
    if (letter == '"') text_ += '"';
    text_ += letter;
  }
  if (needs_quotes) text_ += '"';
}

void CsvText::add(double number) {
  append_shortest(begin_cell(), number);
}

void CsvText::add(float number) {
  append_shortest(begin_cell(), number);
}

void CsvText::end_row() {
  text_ += '\n';
  row_has_cells_ = false;
}

}  // namespace seqsweep
