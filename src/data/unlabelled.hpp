#pragma once

#include "data/record_collector.hpp"
#include "data/text_stream.hpp"
#include "seqsweep/value.hpp"

namespace seqsweep {

/// Whether text is a table, and not FASTA, FASTQ or one sequence a line.
bool is_table(std::string_view text);

/// Reads records of any format in small batches, ignoring labels, and returns their number. With `numbers`
/// they are rows of a table with those columns. `columns` is as in a job.
std::size_t read_unlabelled(TextStream& text, const Value& columns, const std::vector<std::string>& numbers,
                            std::size_t longest_record,
                            const std::function<void(const Records&)>& take_batch);

}  // namespace seqsweep
