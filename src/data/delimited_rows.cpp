#include "data/delimited_rows.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace seqsweep {

bool DelimitedRows::next() {
  cells_.clear();
  while (cells_.empty() && !rest_.empty()) {
    line_ = next_line_;
    while (read_cell(cells_.emplace_back())) {
    }
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  }
  return !cells_.empty();
}

bool DelimitedRows::read_cell(std::string& cell) {
  while (rest_.starts_with(' ')) rest_.remove_prefix(1);
  if (rest_.starts_with('"')) read_quoted(cell);
  const auto length = static_cast<std::size_t>(
      std::ranges::find_if(rest_, [&](char letter) { return letter == separator_ || letter == '\n'; }) -
      rest_.begin());
  cell = std::string(trim(cell.append(rest_.substr(0, length))));
  const bool row_goes_on = length < rest_.size() && rest_[length] == separator_;
  rest_.remove_prefix(std::min(length + 1, rest_.size()));
  if (!row_goes_on) ++next_line_;
  return row_goes_on;
}

void DelimitedRows::read_quoted(std::string& cell) {
  for (bool is_doubled = false; rest_.starts_with('"'); is_doubled = true) {
    const std::size_t close = rest_.find('"', 1);
    has_open_quote_ = close == std::string_view::npos;
    cell += rest_.substr(0, close).substr(is_doubled ? 0 : 1);
    rest_.remove_prefix(has_open_quote_ ? rest_.size() : close + 1);
  }
  next_line_ += std::ranges::count(cell, '\n');
}

}  // namespace seqsweep
