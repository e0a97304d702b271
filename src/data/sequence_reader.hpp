#pragma once

#include <functional>
#include <optional>

#include "data/record_collector.hpp"
#include "data/text_stream.hpp"

namespace seqsweep {

struct RecordName {
  std::string id;
  std::string label;
};

/// Names a record, given its header without the mark, or else nothing to skip it.
using RecordNamer = std::function<std::optional<RecordName>(std::string_view header, const Place& place)>;

inline bool is_comment(std::string_view line) {
  return line.starts_with('#') || line.starts_with(';');
}

/// Whether the text is FASTA or FASTQ.
bool has_headers(std::string_view text);

/// Reads FASTA, FASTQ, or one sequence a line. The last has the file's name and a number for a header.
void read_sequences(TextStream& text, const RecordNamer& name_record, RecordCollector& collector);

}  // namespace seqsweep
