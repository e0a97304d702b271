#include "store/trial_scores.hpp"

#include "experiment/metrics.hpp"

namespace seqsweep {
namespace {

std::optional<ScoredUnit> score_pooled(const Results& results, const Manifest::Trial& trial,
                                       std::uint32_t repeat) {
  const std::size_t folds = results.manifest.protocol_of(trial).test_rows[repeat].size();
  double feature_count = 0;
  for (std::size_t index = 0; index < folds; ++index) {
    const FoldResult* fold = results.fold(trial, repeat, index);
    if (fold == nullptr) return std::nullopt;
    if (!fold->failure.empty()) return ScoredUnit{repeat, ScoredUnit::kPooled, true, {}};
    feature_count += fold->findings.feature_count;
  }
  const PooledRepeat pooled = pool_repeat(results, trial, repeat);
  return ScoredUnit{
      repeat, ScoredUnit::kPooled, false,
      compute_metrics(pooled.labels, pooled.prediction, results.manifest.data_of(trial).positive,
                      feature_count / static_cast<double>(folds))};
}

}  // namespace

PooledRepeat pool_repeat(const Results& results, const Manifest::Trial& trial, std::uint32_t repeat) {
  const Manifest::Data& data = results.manifest.data_of(trial);
  const std::vector<Indices>& folds = results.manifest.protocol_of(trial).test_rows[repeat];
  PooledRepeat pooled{{}, {}, {Scores(0, data.class_names.size()), {}}};
  const auto append = [](auto& into, const auto& items) {
    into.insert(into.end(), items.begin(), items.end());
  };
  for (std::size_t index = 0; index < folds.size(); ++index) {
    const FoldResult* fold = results.fold(trial, repeat, index);
    if (fold == nullptr || fold->prediction.classes.empty()) return {};
    append(pooled.rows, folds[index]);
    append(pooled.prediction.classes, fold->prediction.classes);
    append(pooled.prediction.scores.values, fold->prediction.scores.values);
  }
  pooled.labels = take(data.labels, pooled.rows);
  return pooled;
}

TrialScores trial_scores(const Results& results, const Manifest::Trial& trial) {
  TrialScores scores;
  const bool is_pooled = results.manifest.protocol_of(trial).is_pooled();
  results.manifest.for_each_fold(trial, [&](std::uint32_t repeat, std::uint32_t index) {
    if (is_pooled && index > 0) return;
    std::optional<ScoredUnit> unit;
    if (is_pooled) {
      unit = score_pooled(results, trial, repeat);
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
