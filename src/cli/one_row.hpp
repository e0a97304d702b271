#pragma once

#include <nlohmann/json.hpp>

#include "cli/command.hpp"

namespace seqsweep {

/// Prints a table of one row. In JSON it is one object, with its notes under `notes_key`.
inline void print_one_row(const Table& table, std::string_view format, const std::string& notes_key) {
  if (format != "json") return print_table(table, format);
  auto object = nlohmann::ordered_json::parse(render_table(table, "json")).front();
  object[notes_key] = table.notes;
  print(object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace seqsweep
