#pragma once

#include "analysis/scored_trials.hpp"

namespace seqsweep {

/// Where a store's report goes by default.
std::filesystem::path report_beside(const std::filesystem::path& store);

/// Throws InputError rather than replace a store or a model.
void save_report(const ScoredTrials& scored, const std::filesystem::path& page);

}  // namespace seqsweep
