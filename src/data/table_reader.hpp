#pragma once

#include "data/record_collector.hpp"
#include "data/text_stream.hpp"
#include "seqsweep/value.hpp"

namespace seqsweep {

struct TableRequest {
  Value columns = Value::table();  ///< Of roles, by header or by number from 1.
  std::string anchor = "label";    ///< The role that must have a column. It tells the header from a title.
  bool wants_numbers = false;      ///< Even beside a sequence column.
  std::vector<std::string> numbers{};  ///< The columns of numbers to read. The default is all without a role.
};

/// Reads a table of sequences or, when it has no sequence column, of numbers.
void read_table(TextStream& text, const TableRequest& request, RecordCollector& collector);

}  // namespace seqsweep
