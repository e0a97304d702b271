#pragma once

#include "analysis/friedman.hpp"
#include "analysis/report/leaderboard.hpp"
#include "analysis/standings.hpp"

namespace seqsweep {

/// What a reader wants to know first, a sentence or two for each point. The first is the headline.
std::vector<std::string> answer_for(const Leaderboard& board);
std::vector<std::string> answer_for(const Standings& standings, const Friedman& friedman);

/// Such as "the corrected t test".
std::string describe_test(std::string_view test);

}  // namespace seqsweep
