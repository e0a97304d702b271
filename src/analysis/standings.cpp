#include "analysis/standings.hpp"

#include <cmath>

#include "analysis/estimates.hpp"

namespace seqsweep {
namespace {

/// The mean scores of a contender's variants on each data set, for the variants that have one on all.
using Variants = std::map<std::string, std::vector<double>>;

std::map<std::string, Variants> collect_scores(const std::vector<Family>& families, const std::string& key,
                                               const std::string& metric) {
  std::map<std::string, Variants> scores;
  for (const Family& family : families) {
    for (const ScoredTrial* trial : family) require_same_splits(*family.front(), *trial);
    for (const Contender& contender : contenders_in(family, key)) {
      Variants& variants = scores[contender.name];
      for (const auto& [rest, trial] : contender.variants) {
        const double mean = estimate_over_folds(*trial, metric).mean;
        if (!std::isnan(mean)) variants[rest].push_back(mean);
      }
    }
  }
  for (auto& [name, variants] : scores)
    std::erase_if(variants, [&](const auto& variant) { return variant.second.size() < families.size(); });
  return scores;
}

Standings tabulate(const std::vector<Family>& families, const std::string& key, const std::string& metric,
                   const std::function<bool(const Contender&)>& takes_part) {
  const Manifest::Protocol& protocol = *families.front().front()->protocol;
  Standings standings{protocol.evaluation, metric.empty() ? protocol.metric : metric, {}, {}, {}};
  std::map<std::string, Variants> scores = collect_scores(families, key, standings.metric);
  for (const auto& [name, variants] : scores) {
    if (variants.empty()) standings.left_out.push_back(name);
  }
  std::map<std::string, std::size_t> holders;
  for (const Contender& contender : contenders_in(families.front(), key)) {
    if (!takes_part(contender) || scores[contender.name].empty()) continue;
    standings.contenders.push_back(contender);
    for (const auto& variant : scores[contender.name]) ++holders[variant.first];
  }
  // Only variants that all contenders have are averaged, or the other keys would tilt the ranks.
  std::erase_if(holders, [&](const auto& entry) { return entry.second < standings.contenders.size(); });
  for (std::size_t data = 0; !holders.empty() && data < families.size(); ++data) {
    std::vector<double>& row = standings.scores.emplace_back();
    for (const Contender& contender : standings.contenders) {
      double sum = 0;
      for (const auto& shared : holders) sum += scores[contender.name][shared.first][data];
      row.push_back(sum / static_cast<double>(holders.size()));
    }
  }
  return standings;
}

}  // namespace

std::vector<Standings> standings_of(const std::vector<Family>& families, const std::string& key,
                                    const std::string& metric,
                                    const std::function<bool(const Contender&)>& takes_part) {
  std::map<std::string, std::vector<Family>> by_evaluation;
  for (const Family& family : families) by_evaluation[family.front()->protocol->evaluation].push_back(family);
  std::vector<Standings> all;
  for (const auto& [evaluation, alike] : by_evaluation) {
    if (alike.size() < 2) continue;
    Standings standings = tabulate(alike, key, metric, takes_part);
    if (standings.contenders.size() > 1 && !standings.scores.empty()) all.push_back(std::move(standings));
  }
  return all;
}

}  // namespace seqsweep
