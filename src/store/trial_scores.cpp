#include "store/trial_scores.hpp"

#include "experiment/metrics.hpp"

namespace seqsweep {
namespace {

std::optional<ScoredUnit> pool_repeat(const Results& results, const Manifest::Trial& trial,
                                      std::uint32_t repeat) {
  const Manifest::Data& data = results.manifest.data_of(trial);
  const std::vector<Indices>& folds = results.manifest.protocol_of(trial).test_rows[repeat];
  Indices labels;
  Prediction pooled{Scores(0, data.class_names.size()), {}};
  double feature_count = 0;
  const auto append = [](auto& into, const auto& items) {
    into.insert(into.end(), items.begin(), items.end());
  };
  for (std::size_t index = 0; index < folds.size(); ++index) {
    const FoldResult* fold = results.fold(trial, repeat, index);
    if (fold == nullptr) return std::nullopt;
    if (!fold->failure.empty()) return ScoredUnit{repeat, ScoredUnit::kPooled, true, {}};
    append(labels, take(data.labels, folds[index]));
    append(pooled.classes, fold->prediction.classes);
    append(pooled.scores.values, fold->prediction.scores.values);
    feature_count += fold->findings.feature_count;
  }
  return ScoredUnit{
      repeat, ScoredUnit::kPooled, false,
      compute_metrics(labels, pooled, data.positive, feature_count / static_cast<double>(folds.size()))};
}

}  // namespace

TrialScores trial_scores(const Results& results, const Manifest::Trial& trial) {
  TrialScores scores;
  const bool is_pooled = results.manifest.protocol_of(trial).is_pooled();
  results.manifest.for_each_fold(trial, [&](std::uint32_t repeat, std::uint32_t index) {
    if (is_pooled && index > 0) return;
    std::optional<ScoredUnit> unit;
    if (is_pooled) {
      unit = pool_repeat(results, trial, repeat);
    } else if (const FoldResult* fold = results.fold(trial, repeat, index)) {
      unit = {repeat, static_cast<std::int32_t>(index), !fold->failure.empty(), fold->metrics};
    }
    if (unit) {
      scores.units.push_back(std::move(*unit));
    } else {
      ++scores.pending;
    }
  });
  return scores;
}

}  // namespace seqsweep
