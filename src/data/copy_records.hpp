#pragma once

#include "seqsweep/records.hpp"

namespace seqsweep {

inline SequenceSet copy_sequences(const Sequences& sequences) {
  SequenceSet copy;
  for (std::size_t row = 0; row < sequences.size(); ++row) {
    copy.bases.insert(copy.bases.end(), sequences[row].begin(), sequences[row].end());
    copy.end_record(sequences.set().ids[sequences.rows()[row]]);
  }
  return copy;
}

/// Some of the records, with their sequences in a set of their own.
inline Records copy_records(const Records& records, IndexSpan rows) {
  return {Sequences(copy_sequences(records.sequences.take_rows(rows))), records.features.take_rows(rows),
          records.tables};
}

}  // namespace seqsweep
