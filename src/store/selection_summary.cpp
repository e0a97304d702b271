#include "store/selection_summary.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace seqsweep {

std::vector<SelectionSummary> summarize_selections(const Results& results, const Manifest::Trial& trial) {
  struct Tally {
    std::size_t fits = 0;
    std::map<std::string_view, double> counts;
  };
  std::map<std::string, Tally> tallies;
  results.manifest.for_each_fold(trial, [&](std::size_t repeat, std::size_t index) {
    const FoldResult* fold = results.fold(trial, repeat, index);
    if (fold == nullptr) return;
    // A selector that serves several blocks of one fit counts as one choice.
    std::map<std::pair<std::string, std::int32_t>, std::set<std::string_view>> choices;
    for (const Findings::Selected& selected : fold->findings.selected) {
      choices[{selected.selector, selected.member}].insert(selected.features.begin(),
                                                           selected.features.end());
    }
    for (const auto& [fit, features] : choices) {
      Tally& tally = tallies[fit.first];
      ++tally.fits;
      for (const std::string_view feature : features) ++tally.counts[feature];
    }
  });

  std::vector<SelectionSummary> summaries;
  for (const auto& [selector, tally] : tallies) {
    SelectionSummary summary{selector, tally.fits, 0, 0, {}};
    const auto fits = static_cast<double>(tally.fits);
    for (const auto& [feature, count] : tally.counts) {
      summary.frequencies.emplace_back(feature, count / fits);
      summary.mean_size += count;
      summary.mean_shared += count * (count - 1);
    }
    summary.mean_size /= fits;
    summary.mean_shared = fits > 1 ? summary.mean_shared / (fits * (fits - 1)) : std::nan("");
    std::ranges::stable_sort(summary.frequencies, std::greater(),
                             [](const auto& entry) { return entry.second; });
    summaries.push_back(std::move(summary));
  }
  return summaries;
}

}  // namespace seqsweep
