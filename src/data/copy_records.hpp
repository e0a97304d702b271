#pragma once

#include "seqsweep/records.hpp"

namespace seqsweep {

/// Some of the records, with their sequences in a set of their own.
inline Records copy_records(const Records& records, IndexSpan rows) {
  SequenceSet copy;
  for (const std::uint32_t row : rows) {
    const Bases bases = records.sequences[row];
    copy.bases.insert(copy.bases.end(), bases.begin(), bases.end());
    copy.end_record(records.sequences.set().ids[records.sequences.rows()[row]]);
  }
  return {Sequences(std::move(copy)), records.features.take_rows(rows)};
}

}  // namespace seqsweep
