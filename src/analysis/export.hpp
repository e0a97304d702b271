#pragma once

#include <functional>

#include "store/results.hpp"

namespace seqsweep {

std::vector<std::string> export_kinds();

/// Passes one kind of table to `write`, as CSV in pieces. Except for timings, the bytes depend on the job
/// alone, and not on how it was run.
void export_table(const Results& results, std::string_view kind,
                  const std::function<void(std::string_view)>& write);

}  // namespace seqsweep
