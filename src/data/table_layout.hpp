#pragma once

#include <optional>

#include "data/delimited_rows.hpp"
#include "seqsweep/value.hpp"

namespace seqsweep {

/// Where things stand in a table.
struct TableLayout {
  DelimitedRows rows;               ///< Just before the first row of data.
  std::vector<std::string> header;  ///< Made up from column numbers when the file has none.
  std::optional<std::size_t> label{};
  std::optional<std::size_t> sequence{};
  std::optional<std::size_t> id{};
  std::optional<std::size_t> group{};
  std::optional<std::size_t> fold{};

  [[nodiscard]] bool has_role(std::size_t column) const {
    return column == label || column == sequence || column == id || column == group || column == fold;
  }
};

/// Finds the separator, skips any title, and matches columns to roles. `columns` is the job's table of
/// that name, whose values are headers or numbers from 1. The role `anchor` must have a column.
TableLayout find_table_layout(std::string_view text, const std::string& file, const Value& columns,
                              const std::string& anchor);

/// Whether a header names that role without being told.
bool is_usual_name(const std::string& role, std::string_view header);

}  // namespace seqsweep
