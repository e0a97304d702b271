#pragma once

#include "store/tables.hpp"

namespace seqsweep::tables {

/// Writes a table as its rows come, for those that are too long to hold whole beside the results.
template <class Table>
class Stream {
 public:
  /// No text in the table may be longer than `text_width`.
  Stream(const hdf5::Group& file, std::size_t text_width)
      : group_(file.create_group(Table::kName)), text_width_(text_width) {}

  template <class... Cells>
  void add_row(const Cells&... cells) {
    if (std::get<0>(rows_.columns()).size() == kBatchRows) flush();
    tables::add_row(rows_, cells...);
  }

  /// Writes the last rows.
  hdf5::Group finish() && {
    flush();
    return group_;
  }

 private:
  static constexpr std::size_t kBatchRows = 1 << 15;

  void flush() {
    for_each_column(rows_, [&](const std::string& name, auto& column) {
      group_.append(name, column, text_width_);
      column.clear();
    });
  }

  hdf5::Group group_;
  std::size_t text_width_;
  Table rows_;
};

}  // namespace seqsweep::tables
