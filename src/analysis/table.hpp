#pragma once

#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace seqsweep {

/// Empty, text, a count, or a measurement. An undefined measurement is NaN.
using TableCell = std::variant<std::monostate, std::string, std::int64_t, double>;

inline TableCell count_cell(std::size_t count) {
  return static_cast<std::int64_t>(count);
}

struct Table {
  std::vector<std::string> header;
  std::vector<std::vector<TableCell>> rows{};
  std::vector<std::string> notes{};  ///< What a reader must know to read the rows.
};

/// "table", "csv", "json", "markdown" and "latex".
std::vector<std::string> table_formats();

/// Whether a format is meant for programs, and so has every digit and no notes.
bool is_for_programs(std::string_view format);

/// Users' text is escaped so that it stays text in each format.
std::string render_table(const Table& table, std::string_view format);

/// A measurement as people read it: four decimals, or fewer for a large one.
std::string round_for_people(double value);

}  // namespace seqsweep
