#pragma once

#include "seqsweep/value.hpp"

namespace seqsweep {

/// Applies one `--set KEY=VALUE` to a job whose `data`, `evaluation` and `pipeline` are lists of tables.
void apply_override(Value& job, const std::string& assignment);

}  // namespace seqsweep
