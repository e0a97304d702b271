#pragma once

#include "analysis/scored_trials.hpp"

namespace seqsweep {

/// Writes one HTML page that needs no other file.
void write_report(const ScoredTrials& scored, const std::function<void(std::string_view)>& write);

}  // namespace seqsweep
