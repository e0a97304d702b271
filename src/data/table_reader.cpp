#include "data/table_reader.hpp"

#include <algorithm>
#include <cmath>
#include <map>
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

Indices find_number_columns(const TableLayout& layout, const TableRequest& request, const Place& header) {
  if (request.numbers.empty()) {
    Indices columns = indices_where(layout.header.size(), [&](std::size_t column) {
      // A second column of labels would give them away.
      return !layout.has_role(column) && !is_usual_name("label", layout.header[column]);
    });
    if (columns.empty())
      throw header.error("the table has no {}columns of numbers.",
                         layout.sequence ? "" : "'sequence' column, and no ");
    return columns;
  }
  // Names may repeat, or differ only in case. Such columns keep their order.
  std::multimap<std::string, std::uint32_t> unused;
  for (std::uint32_t column = 0; column < layout.header.size(); ++column)
    unused.emplace(lower_case(layout.header[column]), column);
  Indices columns;
  for (const std::string& name : request.numbers) {
    const auto [first, last] = unused.equal_range(lower_case(name));
    if (first == last)
      throw header.error("the table has no column '{}', which the model was trained on.", name);
    const auto exact =
        std::find_if(first, last, [&](const auto& entry) { return layout.header[entry.second] == name; });
    columns.push_back(unused.extract(exact != last ? exact : first).mapped());
  }
  return columns;
}

bool next_row(DelimitedRows& rows, TextStream& text) {
  while (!rows.next()) {
    if (!text.next()) return false;
    text.close_quotes();
    rows.go_on_with(text.piece());
  }
  return true;
}

}  // namespace

void read_table(TextStream& text, const TableRequest& request, RecordCollector& collector) {
  const std::string& file = text.name();
  text.close_quotes();
  TableLayout layout = find_table_layout(text.piece(), file, request.columns, request.anchor);
  DelimitedRows& rows = layout.rows;
  const bool has_sequences = layout.sequence && !request.wants_numbers;
  Indices number_columns;
  if (!has_sequences) {
    const Place header{file, rows.line()};
    number_columns = find_number_columns(layout, request, header);
    collector.use_table_columns(take(layout.header, number_columns), header);
  }
  NumberReader numbers;
  for (std::size_t count = 1; next_row(rows, text); ++count) {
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
    if (has_sequences) collector.add_bases(rows.cell(*layout.sequence), id, place);
    for (const std::size_t column : number_columns) {
      collector.add_number(numbers.read(rows.cell(column), layout.header[column], place));
    }
    collector.end_record(id, layout.label ? rows.cell(*layout.label) : "", place);
    if (!collector.needs_labels()) continue;
    if (layout.group) collector.set_group(rows.cell(*layout.group));
    if (layout.fold) collector.set_fold(rows.cell(*layout.fold));
  }
  numbers.require_clear_commas();
}

}  // namespace seqsweep
