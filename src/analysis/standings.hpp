#pragma once

#include "analysis/contenders.hpp"

namespace seqsweep {

/// The mean scores of the same contenders on several data sets, under evaluations of one name.
struct Standings {
  std::string evaluation;
  std::string metric;
  std::vector<Contender> contenders;        ///< As they are on the first data set.
  std::vector<std::vector<double>> scores;  ///< By data set, then by contender.
  std::vector<std::string> left_out;        ///< Those that lack a figure on some data set.
};

/// For each evaluation that has two data sets and two contenders. `key` is as for contenders_in(). An empty
/// `metric` is the evaluation's own.
std::vector<Standings> standings_of(const std::vector<Family>& families, const std::string& key,
                                    const std::string& metric,
                                    const std::function<bool(const Contender&)>& takes_part);

}  // namespace seqsweep
