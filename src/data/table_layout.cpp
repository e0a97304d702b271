#include "data/table_layout.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "data/base_letters.hpp"
#include "data/record_collector.hpp"

namespace seqsweep {
namespace {

constexpr std::string_view kSeparators = "\t,;| ";
constexpr std::size_t kSampleRows = 100;

struct Shape {
  char separator = ',';
  std::size_t width = 1;  // The most common.
  std::size_t rows = 0;   // Of the sample, that have this width.
};

/// The separator is the one that cuts most rows into one number of cells.
Shape find_shape(std::string_view text) {
  Shape best;
  for (const char separator : kSeparators) {
    std::map<std::size_t, std::size_t> rows_of_width;
    DelimitedRows rows(text, separator);
    std::size_t seen = 0;
    for (; seen < kSampleRows && rows.next(); ++seen) ++rows_of_width[rows.cells().size()];
    // Spaces and decimal commas also stand inside cells, so an earlier separator that cuts most rows wins.
    const auto cut = seen - rows_of_width[1];
    if (2 * best.rows > seen) break;
    rows_of_width.erase(1);
    if (cut <= best.rows) continue;
    best = {separator,
            std::ranges::max_element(rows_of_width, {}, [](auto& entry) { return entry.second; })->first,
            cut};
  }
  return best;
}

std::vector<std::string> usual_names(const std::string& role) {
  if (role == "label") return {"label", "class"};
  if (role == "sequence") return {"sequence", "seq"};
  return {role};
}

class LayoutFinder {
 public:
  LayoutFinder(std::string_view text, const std::string& file, const Value& columns,
               const std::string& anchor)
      : text_(text), file_(file), columns_(columns), anchor_(anchor) {}

  [[nodiscard]] TableLayout find() const {
    const Value* anchor = columns_.find(anchor_);
    return anchor != nullptr && !anchor->is_text() ? find_by_shape() : find_by_header();
  }

 private:
  [[nodiscard]] std::vector<std::size_t> matching(const std::string& role,
                                                  const std::vector<std::string>& header) const {
    const Value* given = columns_.find(role);
    if (given != nullptr && !given->is_text()) {
      const auto number = static_cast<std::size_t>(given->integer);
      return number <= header.size() ? std::vector{number - 1} : std::vector<std::size_t>();
    }
    std::vector<std::size_t> found;
    for (const std::string& name :
         given != nullptr ? std::vector{lower_case(trim(given->text))} : usual_names(role)) {
      for (std::size_t column = 0; column < header.size(); ++column) {
        std::string_view cell = header[column];
        if (column == 0 && cell.starts_with('#') && !name.starts_with('#')) cell = trim(cell.substr(1));
        if (lower_case(cell) == name) found.push_back(column);
      }
      if (!found.empty()) break;
    }
    return found;
  }

  [[nodiscard]] std::optional<std::size_t> locate(const std::string& role, const TableLayout& layout,
                                                  std::size_t line) const {
    const std::vector<std::size_t> found = matching(role, layout.header);
    const Place place{file_, line};
    if (found.size() > 1) {
      throw place.error("two columns are named '{}'. Rename one, or give a number: columns = {{ {} = {} }}.",
                        layout.header[found[0]], role, found[0] + 1);
    }
    if (!found.empty()) return found[0];
    const Value* given = columns_.find(role);
    if (given == nullptr && role != anchor_) return std::nullopt;
    const std::string wanted = given != nullptr ? given->to_label() : role;
    if (anchor_ != "label")
      throw place.error("the table has no column '{}'. {}", wanted, suggest(wanted, layout.header));
    throw place.error(
        "the table has no column '{}'. {} Name it, or number it from 1, with columns = {{ {} = ... }}.",
        wanted, suggest(wanted, layout.header), role);
  }

  void assign_roles(TableLayout& layout, std::size_t line) const {
    std::ignore = locate(anchor_, layout, line);
    layout.label = locate("label", layout, line);
    layout.sequence = locate("sequence", layout, line);
    layout.id = locate("id", layout, line);
    layout.group = locate("group", layout, line);
    layout.fold = locate("fold", layout, line);
    if (layout.label && layout.sequence == layout.label)
      throw Place{file_, line}.error("label and sequence are the same column.");
    // R and pandas write their row names in a first column without a name.
    if (!layout.id && layout.header.front().empty() && !layout.has_role(0)) layout.id = 0;
  }

  /// The header is the first row that names the anchor's column and is followed by a row like it.
  [[nodiscard]] TableLayout find_by_header() const {
    for (const char separator : kSeparators) {
      DelimitedRows rows(text_, separator);
      for (std::size_t seen = 0; seen < kSampleRows && rows.next(); ++seen) {
        const std::vector<std::size_t> anchor = matching(anchor_, rows.cells());
        if (rows.cells().size() < 2 || anchor.empty() || is_title(rows)) continue;
        TableLayout layout{rows, rows.cells()};
        assign_roles(layout, rows.line());
        return layout;
      }
    }
    return find_by_shape();
  }

  /// A title may mention the anchor too. The row below then has just one cell, or is the real header.
  [[nodiscard]] bool is_title(DelimitedRows rows) const {
    if (!matching("sequence", rows.cells()).empty() && rows.separator() != ' ') return false;
    return rows.next() && (rows.cells().size() < 2 || !matching(anchor_, rows.cells()).empty());
  }

  /// The first row of the usual width is the header, unless it reads as data.
  [[nodiscard]] TableLayout find_by_shape() const {
    const Shape shape = find_shape(text_);
    if (shape.rows == 0 && anchor_ != "label")
      throw InputError("'{}' is not a table with several columns.", file_);
    if (shape.rows == 0) {
      throw InputError(
          "'{}' is neither FASTA nor a table with labels. For one sequence a line, use 'classes' or "
          "'label_file'.",
          file_);
    }
    DelimitedRows before(text_, shape.separator);
    DelimitedRows rows = before;
    while (rows.next() && rows.cells().size() != shape.width &&
           std::ranges::none_of(rows.cells(), is_long_sequence)) {
      before = rows;
    }
    TableLayout layout{rows, rows.cells()};
    layout.header.resize(std::max(shape.width, layout.header.size()));
    assign_roles(layout, rows.line());
    if (reads_as_data(layout)) {
      layout.rows = before;
      for (std::size_t column = 0; column < layout.header.size(); ++column)
        layout.header[column] = std::to_string(column + 1);
    }
    return layout;
  }

  static bool is_long_sequence(const std::string& cell) {
    return cell.size() > 8 && looks_like_sequence(cell);
  }

  static bool reads_as_data(const TableLayout& layout) {
    if (layout.sequence) return looks_like_sequence(layout.header[*layout.sequence]);
    for (std::size_t column = 0; column < layout.header.size(); ++column) {
      if (!layout.has_role(column) &&
          layout.header[column].find_first_not_of("0123456789+-.,eE") == std::string::npos)
        return true;
    }
    return false;
  }

  std::string_view text_;
  const std::string& file_;
  const Value& columns_;
  const std::string& anchor_;
};

}  // namespace

TableLayout find_table_layout(std::string_view text, const std::string& file, const Value& columns,
                              const std::string& anchor) {
  return LayoutFinder(text, file, columns, anchor).find();
}

bool is_usual_name(const std::string& role, std::string_view header) {
  return std::ranges::count(usual_names(role), lower_case(trim(header))) > 0;
}

}  // namespace seqsweep
