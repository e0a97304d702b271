#include "analysis/report/leaderboard.hpp"

#include "analysis/estimates.hpp"
#include "experiment/metrics.hpp"

namespace seqsweep {

Leaderboard::Leaderboard(const Family& family)
    : data(*family.front()->data),
      protocol(*family.front()->protocol),
      metric(metric_index(protocol.metric, data.class_names)) {
  for (const ScoredTrial* trial : family) {
    require_same_splits(*family.front(), *trial);
    entries.push_back({trial, estimate_metrics(*trial, {protocol.metric}).front()});
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    return std::isnan(entry.estimate.mean) ? std::numeric_limits<double>::infinity() : -entry.estimate.mean;
  });
  for (std::uint32_t place = 0; place < entries.size() && !std::isnan(entries[place].estimate.mean);
       ++place) {
    const ScoredTrial& trial = *entries[place].trial;
    (trial.is_control ? controls : trial.is_optimistic() ? leaky : rivals).push_back(place);
  }
  if (rivals.empty()) std::swap(rivals, leaky);
  if (rivals.empty()) return;

  const ScoredTrial* best = winner()->trial;
  PairTester tester(metric, Alternative::two_sided);
  const auto lead_over = [&](std::size_t place) {
    return tester.run(default_test(*best, metric), {{best, entries[place].trial}});
  };
  std::vector<TestResult> leads;
  for (const std::uint32_t place : IndexSpan(rivals).subspan(1)) leads.push_back(lead_over(place));
  adjust_together(leads);
  for (std::size_t i = 0; i < leads.size(); ++i) entries[rivals[i + 1]].lead = leads[i];
  // The best of many pipelines has had many chances to beat a control.
  for (const std::uint32_t place : controls) {
    TestResult& lead = entries[place].lead.emplace(lead_over(place));
    lead.p_adjusted = std::min(lead.p * static_cast<double>(rivals.size()), 1.0);
  }
}

}  // namespace seqsweep
