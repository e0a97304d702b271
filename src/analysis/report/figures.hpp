#pragma once

#include <nlohmann/json.hpp>

#include "analysis/report/leaderboard.hpp"

namespace seqsweep {

/// The numbers behind a family's figures, as figures.js reads them. Each figure has the best few pipelines
/// that it applies to, so the page stays small for a sweep of any size.
nlohmann::json figure_data(const Leaderboard& board);

/// For each run, the share of each moment that each worker was busy.
nlohmann::json worker_data(const Results& results, const std::string& store);

/// To as many digits as a figure can show.
inline double rounded(double value) {
  return std::abs(value) < 1e-2 ? value : std::round(value * 1e5) / 1e5;
}

}  // namespace seqsweep
