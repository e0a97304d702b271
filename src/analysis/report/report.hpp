#pragma once

#include "analysis/scored_trials.hpp"

namespace seqsweep {

/// Writes one HTML page that needs no other file. Throws InputError rather than replace a store.
void write_report(const ScoredTrials& scored, const std::filesystem::path& page);

/// Where a store's report goes by default.
std::filesystem::path report_beside(const std::filesystem::path& store);

}  // namespace seqsweep
