#pragma once

#include "analysis/report/leaderboard.hpp"

namespace seqsweep {

/// What was done, as a paper would say it, with the citations in place.
std::string methods_paragraph(const Leaderboard& board);

}  // namespace seqsweep
