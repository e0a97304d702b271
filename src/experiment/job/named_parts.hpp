#pragma once

#include "seqsweep/parameters.hpp"

namespace seqsweep {

/// Replaces names from a job's [features], [selectors], [kernels] and [classifiers], and `use` tables, by
/// what they stand for, in each key of `table` that takes a method. Choices are left for when they are made.
void inline_named_parts(Value& table, std::span<const Parameter> keys, const Value& job);

}  // namespace seqsweep
