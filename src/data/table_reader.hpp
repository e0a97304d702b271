#pragma once

#include "data/record_collector.hpp"
#include "seqsweep/value.hpp"

namespace seqsweep {

/// Reads a table of labelled sequences or, when it has no sequence column, of labelled numbers.
void read_table(std::string_view text, const std::string& file, const Value& columns,
                RecordCollector& collector);

}  // namespace seqsweep
