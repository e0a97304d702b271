#include "data/table_reader.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "data/table_layout.hpp"

namespace seqsweep {
namespace {

/// Reads numbers with decimal points or decimal commas. A table that has both may mean thousands by one.
class NumberReader {
 public:
  float read(std::string_view cell, const std::string& column, const Place& place) {
    std::string text(cell);
    has_points_ |= text.find('.') != std::string::npos;
    if (const std::size_t comma = text.find(','); comma != std::string::npos) {
      if (!std::exchange(has_commas_, true))
        first_comma_ = place.error("'{}' in column '{}'", cell, column).what();
      const std::size_t first_digit = text.starts_with('-') ? 1 : 0;
      has_decimal_commas_ |= text.size() != comma + 4 || comma > first_digit + 3 || text[first_digit] == '0';
    }
    std::ranges::replace(text, ',', '.');
    const std::optional<double> number = parse_number(text);
    if (!number || !std::isfinite(static_cast<float>(*number))) {
      throw place.error(
          "column '{}' has '{}', which is not a number. A table without a 'sequence' column is read as "
          "features: "
          "fill in the number, or say which column is which with 'columns'.",
          column, cell.substr(0, 40));
    }
    if (has_points_ && has_commas_) {
      throw place.error(
          "'{}' in column '{}': this table has both points and commas in its numbers. Write them "
          "with one decimal mark and no thousands mark.",
          cell, column);
    }
    return static_cast<float>(*number) + 0.0F;  // Makes -0 and 0 the same bits.
  }

  void require_clear_commas() const {
    if (!has_commas_ || has_decimal_commas_) return;
    throw InputError(
        "{}: the comma may mark decimals or thousands. Save the table with decimal points and no thousands "
        "mark.",
        first_comma_);
  }

 private:
  std::string first_comma_;
  bool has_decimal_commas_ = false;  // Some comma cannot be a thousands mark.
  bool has_points_ = false;
  bool has_commas_ = false;
};

}  // namespace

void read_table(std::string_view text, const std::string& file, const Value& columns,
                RecordCollector& collector) {
  TableLayout layout = find_table_layout(text, file, columns);
  DelimitedRows& rows = layout.rows;
  Indices number_columns;
  if (!layout.sequence) {
    number_columns =
        indices_where(layout.header.size(), [&](std::size_t column) { return !layout.has_role(column); });
    const Place header{file, rows.line()};
    if (number_columns.empty())
      throw header.error("the table has no 'sequence' column, and no columns of numbers.");
    collector.use_table_columns(take(layout.header, number_columns), header);
  }
  NumberReader numbers;
  for (std::size_t count = 1; rows.next(); ++count) {
    const Place place{file, rows.line()};
    if (rows.has_open_quote()) throw place.error("a quotation mark opens here and is never closed.");
    if (rows.cells().front().starts_with('#') && rows.cells().size() < layout.header.size()) {
      --count;
      continue;
    }
    if (rows.cells().size() > layout.header.size()) {
      throw place.error(
          "this row has {} cells, but the table has {} columns. Put quotes around text that holds the "
          "separator.",
          rows.cells().size(), layout.header.size());
    }
    const std::string id = layout.id ? std::string(rows.cell(*layout.id)) : std::to_string(count);
    if (layout.sequence) collector.add_bases(rows.cell(*layout.sequence), id, place);
    for (const std::size_t column : number_columns) {
      collector.add_number(numbers.read(rows.cell(column), layout.header[column], place));
    }
    collector.end_record(id, rows.cell(layout.label), place);
    if (layout.group) collector.set_group(rows.cell(*layout.group));
    if (layout.fold) collector.set_fold(rows.cell(*layout.fold));
  }
  numbers.require_clear_commas();
}

}  // namespace seqsweep
