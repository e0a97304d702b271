#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace seqsweep {

/// Walks over the rows of delimited text, with the quoting of RFC 4180. Cells are trimmed, and empty rows
/// and empty cells at a row's end are left out. A space as the separator stands for any run of spaces.
class DelimitedRows {
 public:
  DelimitedRows(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// Moves to the next row. False at the end.
  bool next();

  /// After the end: goes on with the text that follows.
  void go_on_with(std::string_view text) { rest_ = text; }

  [[nodiscard]] const std::vector<std::string>& cells() const { return cells_; }
  /// Empty past the row's end.
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells_.size() ? std::string_view(cells_[column]) : std::string_view();
  }
  [[nodiscard]] char separator() const { return separator_; }
  /// Where the row starts, from 1.
  [[nodiscard]] std::size_t line() const { return line_; }
  /// The row opened a quotation that the text never closes.
  [[nodiscard]] bool has_open_quote() const { return has_open_quote_; }

 private:
  /// True when another cell of the row follows.
  bool read_cell(std::string& cell);
  void read_quoted(std::string& cell);

  std::string_view rest_;
  char separator_;
  std::vector<std::string> cells_;
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
  bool has_open_quote_ = false;
};

}  // namespace seqsweep
