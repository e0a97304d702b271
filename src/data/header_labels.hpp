#pragma once

#include "data/sequence_reader.hpp"
#include "seqsweep/value.hpp"

namespace seqsweep {

/// A record's id: its header up to the first white space.
std::string first_word(std::string_view header);

/// Takes labels from headers by a job's `label` rule. iLearn headers also say whether a record is for
/// testing; `testing` picks those or the others, and nothing picks both.
RecordNamer label_from_header(const Value& rule, std::optional<bool> testing);

}  // namespace seqsweep
