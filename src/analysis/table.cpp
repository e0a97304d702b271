#include "analysis/table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "analysis/csv.hpp"

namespace seqsweep {
namespace {

using Line = std::vector<std::string>;
using Escape = std::string (*)(char letter);

std::string as_csv(const Table& table) {
  CsvText csv;
  for (const std::string& name : table.header) csv.add(name);
  csv.end_row();
  for (const auto& row : table.rows) {
    for (const TableCell& cell : row) {
      std::visit(
          [&]<class Kind>(const Kind& value) {
            if constexpr (std::is_same_v<Kind, std::monostate>) {
              csv.add("");
            } else {
              csv.add(value);
            }
          },
          cell);
    }
    csv.end_row();
  }
  return std::move(csv.text());
}

std::string as_json(const Table& table) {
  auto rows = nlohmann::ordered_json::array();
  for (const auto& row : table.rows) {
    auto& object = rows.emplace_back();
    for (std::size_t column = 0; column < row.size(); ++column) {
      auto& entry = object[table.header[column]];
      std::visit(
          [&]<class Kind>(const Kind& value) {
            if constexpr (!std::is_same_v<Kind, std::monostate>) entry = value;
          },
          row[column]);
    }
  }
  return rows.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::string escape_plain(char letter) {
  return {static_cast<unsigned char>(letter) < ' ' || letter == '\x7f' ? ' ' : letter};
}

std::string escape_markdown(char letter) {
  if (letter == '<') return "&lt;";
  if (letter == '&') return "&amp;";
  return std::string_view("\\`*[]|~$").find(letter) != std::string_view::npos ? std::string{'\\', letter}
                                                                              : escape_plain(letter);
}

std::string escape_latex(char letter) {
  static const std::map<char, std::string> commands{{'\\', "\\textbackslash{}"},
                                                    {'~', "\\textasciitilde{}"},
                                                    {'^', "\\textasciicircum{}"},
                                                    {'<', "\\textless{}"},
                                                    {'>', "\\textgreater{}"},
                                                    {'|', "\\textbar{}"},
                                                    {'[', "{[}"},
                                                    {'*', "{*}"}};
  if (const auto command = commands.find(letter); command != commands.end()) return command->second;
  return std::string_view("&%$#_{}").find(letter) != std::string_view::npos ? std::string{'\\', letter}
                                                                            : escape_plain(letter);
}

std::string escaped(std::string_view text, Escape escape) {
  std::string result;
  for (const char letter : text) result += escape(letter);
  return result;
}

/// The header and the rows as text, each column padded to one width.
class Layout {
 public:
  Layout(const Table& table, Escape escape)
      : is_numeric_(table.header.size()), widths_(table.header.size(), 3) {
    add_line({table.header.begin(), table.header.end()}, escape);
    for (const auto& row : table.rows) add_line(row, escape);
  }

  [[nodiscard]] std::size_t lines() const { return lines_.size(); }

  [[nodiscard]] std::string line(std::size_t index, std::string_view separator) const {
    Line cells;
    for (std::size_t column = 0; column < widths_.size(); ++column) {
      const std::string& text = lines_[index][column];
      cells.push_back(is_numeric_[column] ? fmt::format("{:>{}}", text, widths_[column])
                                          : fmt::format("{:<{}}", text, widths_[column]));
    }
    return fmt::format("{}", fmt::join(cells, separator));
  }

  /// What `make(width, is_numeric)` gives for each column, joined.
  [[nodiscard]] std::string per_column(std::string_view separator, auto make) const {
    Line cells;
    for (std::size_t column = 0; column < widths_.size(); ++column)
      cells.push_back(make(widths_[column], is_numeric_[column]));
    return fmt::format("{}", fmt::join(cells, separator));
  }

 private:
  void add_line(const std::vector<TableCell>& cells, Escape escape) {
    Line& line = lines_.emplace_back(widths_.size());
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (const auto* text = std::get_if<std::string>(&cells[column])) line[column] = escaped(*text, escape);
      if (const auto* count = std::get_if<std::int64_t>(&cells[column]))
        line[column] = std::to_string(*count);
      if (const auto* value = std::get_if<double>(&cells[column])) line[column] = round_for_people(*value);
      if (cells[column].index() > 1) is_numeric_[column] = true;
      const auto letters =
          std::ranges::count_if(line[column], [](char byte) { return (byte & 0xc0) != 0x80; });
      widths_[column] = std::max<std::size_t>(widths_[column], letters);
    }
  }

  std::vector<bool> is_numeric_;
  std::vector<std::size_t> widths_;
  std::vector<Line> lines_;
};

std::string as_plain(const Table& table) {
  const Layout layout(table, escape_plain);
  std::string text;
  for (std::size_t index = 0; index < layout.lines(); ++index) {
    const std::string line = layout.line(index, "  ");
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    if (index == 0)
      text += layout.per_column("  ", [](std::size_t width, bool /*is_numeric*/) {
        return std::string(width, '-');
      }) + '\n';
  }
  for (const std::string& note : table.notes) text += escaped(note, escape_plain) + '\n';
  return text;
}

std::string as_markdown(const Table& table) {
  const Layout layout(table, escape_markdown);
  const auto rule = [](std::size_t width, bool is_numeric) {
    return std::string(width - 1, '-') + (is_numeric ? ':' : '-');
  };
  std::string text = fmt::format("| {} |\n| {} |\n", layout.line(0, " | "), layout.per_column(" | ", rule));
  for (std::size_t index = 1; index < layout.lines(); ++index)
    text += fmt::format("| {} |\n", layout.line(index, " | "));
  for (const std::string& note : table.notes) text += fmt::format("\n{}\n", escaped(note, escape_markdown));
  return text;
}

std::string as_latex(const Table& table) {
  const Layout layout(table, escape_latex);
  const std::string alignments =
      layout.per_column("", [](std::size_t /*width*/, bool is_numeric) { return is_numeric ? "r" : "l"; });
  std::string text =
      fmt::format("\\begin{{tabular}}{{{}}}\n\\hline\n{} \\\\\n\\hline\n", alignments, layout.line(0, " & "));
  for (std::size_t index = 1; index < layout.lines(); ++index) text += layout.line(index, " & ") + " \\\\\n";
  text += "\\hline\n\\end{tabular}\n";
  for (const std::string& note : table.notes) text += fmt::format("\n{}\n", escaped(note, escape_latex));
  return text;
}

}  // namespace

std::vector<std::string> table_formats() {
  return {"table", "csv", "json", "markdown", "latex"};
}

bool is_for_programs(std::string_view format) {
  return format == "csv" || format == "json";
}

std::string render_table(const Table& table, std::string_view format) {
  if (format == "csv") return as_csv(table);
  if (format == "json") return as_json(table);
  if (format == "markdown") return as_markdown(table);
  return format == "latex" ? as_latex(table) : as_plain(table);
}

std::string round_for_people(double value) {
  if (std::isnan(value)) return "undefined";
  if (value != 0 && std::abs(value) < 5e-5) return fmt::format("{:.1e}", value);
  return fmt::format("{:.{}f}", value, std::abs(value) >= 10 ? 1 : 4);
}

}  // namespace seqsweep
