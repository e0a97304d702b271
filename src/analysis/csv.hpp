#pragma once

#include <fmt/format.h>

#include <concepts>
#include <string>
#include <string_view>

namespace seqsweep {

/// Builds CSV text (RFC 4180, with LF line ends). Numbers keep every digit.
class CsvText {
 public:
  /// Text that a spreadsheet would run as a formula gets an apostrophe before it. A number such as -1 does
  /// not.
  void add(std::string_view text);
  void add(double number);
  void add(float number);
  void add(std::integral auto number) { begin_cell().append(fmt::format_int(number).c_str()); }

  template <class... Cells>
    requires(sizeof...(Cells) > 1)
  void add(const Cells&... cells) {
    (add(cells), ...);
  }

  void end_row();

  /// The rows so far. The caller may empty it between rows.
  std::string& text() { return text_; }

 private:
  std::string& begin_cell();

  std::string text_;
  bool row_has_cells_ = false;
};

}  // namespace seqsweep
