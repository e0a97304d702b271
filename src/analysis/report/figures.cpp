#include "analysis/report/figures.hpp"

#include "experiment/metrics.hpp"
#include "experiment/preset/preset.hpp"
#include "store/selection_summary.hpp"

namespace seqsweep {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostPipelines = 10;
constexpr std::size_t kMostFeatures = 25;
constexpr std::size_t kMostDots = 500;
constexpr std::size_t kMostSteps = 150;

/// To as many digits as a figure can show.
double rounded(double value) {
  return std::abs(value) < 1e-2 ? value : std::round(value * 1e5) / 1e5;
}

void for_each_result(const ScoredTrial& trial, auto visit) {
  trial.results->manifest.for_each_fold(*trial.entry, [&](std::size_t repeat, std::size_t fold) {
    if (const FoldResult* result = trial.results->fold(*trial.entry, repeat, fold)) visit(*result);
  });
}

/// Hits and misses. A point stays when it has moved visibly on either plot since the last that stayed.
Json thinned_curve(const std::vector<CurvePoint>& points) {
  constexpr double kVisible = 0.02;
  const CurvePoint all = points.back();
  const auto precision = [](const CurvePoint& point) {
    return point.hits / std::max(point.hits + point.misses, 1.0);
  };
  std::vector<std::int64_t> hits;
  std::vector<std::int64_t> misses;
  CurvePoint last;
  for (const CurvePoint& point : points) {
    const double moved = (point.hits - last.hits) / std::max(all.hits, 1.0) +
                         (point.misses - last.misses) / std::max(all.misses, 1.0) +
                         std::abs(precision(point) - precision(last));
    if (moved < kVisible && &point != &points.back()) continue;
    hits.push_back(static_cast<std::int64_t>(point.hits));
    misses.push_back(static_cast<std::int64_t>(point.misses));
    last = point;
  }
  return {{"hits", hits}, {"misses", misses}};
}

Json predictions_of(const ScoredTrial& trial) {
  const PooledRepeat pooled = trial.first_repeat();
  if (pooled.rows.empty()) return {};
  const std::size_t classes = trial.data->class_names.size();
  std::map<std::array<std::uint32_t, 2>, std::size_t> confusion;
  for (std::size_t i = 0; i < pooled.rows.size(); ++i)
    ++confusion[{pooled.labels[i], pooled.prediction.classes[i]}];
  Json curves = Json::array();
  for (std::uint32_t label = 0; label < classes; ++label) {
    if (classes > 2 || label == trial.data->positive)
      curves.push_back(thinned_curve(ranking_curve(pooled.labels, pooled.prediction.scores, label)));
  }
  return {{"confusion", confusion}, {"curves", curves}};
}

Json folds_of(const ScoredTrial& trial, std::size_t metric) {
  std::vector<double> values = trial.values(metric);
  if (values.size() < 2) return {};
  std::ranges::sort(values);
  const std::size_t count = std::min(values.size(), kMostDots);
  std::vector<double> quantiles(count);
  for (std::size_t i = 0; i < count; ++i)
    quantiles[i] = rounded(values[i * (values.size() - 1) / (count - 1)]);
  return {{"values", quantiles}};
}

Json grid_of(const ScoredTrial& trial) {
  const std::vector<std::string>& labels = trial.pipeline->cell_labels;
  if (labels.size() < 2) return {};
  std::vector<std::vector<double>> scores(labels.size());
  std::vector<std::size_t> wins(labels.size());
  for_each_result(trial, [&](const FoldResult& result) {
    for (std::size_t cell = 0; cell < result.grid.size(); ++cell)
      scores[cell].push_back(result.grid[cell].score);
    ++wins[result.winner];
  });
  Json cells;
  for (std::size_t cell = 0; cell < labels.size(); ++cell)
    cells.push_back(
        {{"label", labels[cell]}, {"score", rounded(mean_of(scores[cell]))}, {"wins", wins[cell]}});
  return {{"cells", cells}};
}

/// The median and the middle 80% over all fits. A fit that stopped early stays at its last value.
Json band_of(const std::string& name, const std::vector<std::span<const double>>& fits, std::size_t steps) {
  Json band{{"name", name}, {"fits", fits.size()}};
  const std::size_t points = std::min(steps, kMostSteps);
  for (std::size_t point = 0; point < points; ++point) {
    const std::size_t step = point * (steps - 1) / (points - 1);
    std::vector<double> values;
    for (const std::span<const double> fit : fits) values.push_back(fit[std::min(step, fit.size() - 1)]);
    band["step"].push_back(step);
    for (const auto& [key, share] : {std::pair("low", 0.1), {"median", 0.5}, {"high", 0.9}})
      band[key].push_back(rounded(quantile_of(values, share)));
  }
  return band;
}

Json progress_of(const ScoredTrial& trial) {
  std::map<std::string, std::vector<std::span<const double>>> by_name;
  for_each_result(trial, [&](const FoldResult& result) {
    for (const Findings::Curve& curve : result.findings.curves) {
      if (!curve.values.empty()) by_name[curve.name].emplace_back(curve.values);
    }
  });
  Json progress;
  for (const auto& [name, fits] : by_name) {
    const std::size_t steps = std::ranges::max(fits, {}, &std::span<const double>::size).size();
    if (steps > 1) progress["bands"].push_back(band_of(name, fits, steps));
  }
  return progress;
}

Json selections_of(const ScoredTrial& trial) {
  Json selections;
  for (SelectionSummary& summary : summarize_selections(*trial.results, *trial.entry)) {
    summary.frequencies.resize(std::min(summary.frequencies.size(), kMostFeatures));
    selections["selectors"].push_back(
        {{"name", summary.selector}, {"fits", summary.fits}, {"features", summary.frequencies}});
  }
  return selections;
}

/// A preset's members, by their mean weight over all fits.
Json members_of(const ScoredTrial& trial) {
  std::map<std::string, double> totals;
  double fits = 0;
  for_each_result(trial, [&](const FoldResult& result) {
    fits += result.failure.empty() ? 1 : 0;
    for (const Findings::Curve& curve : result.findings.curves) {
      if (curve.name.starts_with(kWeightCurvePrefix))
        totals[curve.name.substr(kWeightCurvePrefix.size())] += curve.values.front();
    }
  });
  if (totals.empty()) return {};
  std::vector<std::pair<std::string, double>> weights;
  for (const auto& [name, total] : totals) weights.emplace_back(name, rounded(total / fits));
  std::ranges::stable_sort(weights, std::greater(), [](const auto& entry) { return entry.second; });
  return {{"weights", weights}};
}

Json gaps_of(const Leaderboard& board) {
  Family family;
  for (const Leaderboard::Entry& entry : board.entries) family.push_back(entry.trial);
  std::vector<Contender> orders = contenders_in(family, "fit_on");
  Json gaps = Json::array();
  if (orders.size() < 2) return gaps;
  std::ranges::sort(orders, {}, &Contender::is_optimistic);
  for (const auto& [rest, honest] : orders[0].variants) {
    const auto leaky = orders[1].variants.find(rest);
    if (leaky == orders[1].variants.end()) continue;
    gaps.push_back({{"name", rest},
                    {"train", mean_of(honest->values(board.metric))},
                    {"all", mean_of(leaky->second->values(board.metric))}});
  }
  return gaps;
}

Json run_load(const Results& results, const RunInfo& run) {
  constexpr std::size_t kMoments = 60;
  constexpr std::size_t kMostRows = 64;
  double end = 0;
  double busy = 0;
  for (const Timing& timing : results.timings) {
    if (timing.run == run.number) end = std::max(end, timing.start + timing.seconds);
  }
  if (end == 0) return {};
  const std::size_t per_row = (run.workers + kMostRows - 1) / kMostRows;
  std::vector load((run.workers + per_row - 1) / per_row, std::vector<double>(kMoments));
  for (const Timing& timing : results.timings) {
    if (timing.run != run.number) continue;
    busy += timing.seconds;
    const std::size_t row = std::min(timing.worker / per_row, load.size() - 1);
    const auto members = static_cast<double>(std::min(per_row, run.workers - row * per_row));
    const double from = std::max(timing.start, 0.0) / end * kMoments;
    const double to = (timing.start + timing.seconds) / end * kMoments;
    for (auto moment = static_cast<std::size_t>(from); moment < kMoments && static_cast<double>(moment) < to;
         ++moment) {
      const auto start = static_cast<double>(moment);
      load[row][moment] += (std::min(to, start + 1) - std::max(from, start)) / members;
    }
  }
  for (std::vector<double>& row : load) std::ranges::transform(row, row.begin(), rounded);
  return {{"seconds", end},
          {"workers", run.workers},
          {"per_row", per_row},
          {"busy", busy / end / run.workers},
          {"load", load}};
}

}  // namespace

Json figure_data(const Leaderboard& board) {
  const auto of_best = [&](auto data_of) {
    Json found = Json::array();
    for (const Indices* places : {&board.rivals, &board.leaky, &board.controls}) {
      const std::size_t most = found.size() + (places == &board.rivals ? kMostPipelines : 3);
      for (std::size_t i = 0; i < places->size() && found.size() < most; ++i) {
        Json data = data_of(*board.entries[(*places)[i]].trial);
        if (!data.is_null()) found.emplace_back(std::move(data))["place"] = (*places)[i];
      }
    }
    return found;
  };
  return {{"predictions", of_best(predictions_of)},
          {"folds", of_best([&](const ScoredTrial& trial) { return folds_of(trial, board.metric); })},
          {"grids", of_best(grid_of)},
          {"progress", of_best(progress_of)},
          {"selections", of_best(selections_of)},
          {"members", of_best(members_of)},
          {"gaps", gaps_of(board)}};
}

Json worker_data(const Results& results, const std::string& store) {
  Json runs = Json::array();
  for (const RunInfo& run : results.runs) {
    Json load = run_load(results, run);
    if (!load.is_null())
      runs.emplace_back(std::move(load))["name"] = fmt::format("{}, run {}", store, run.number);
  }
  return runs;
}

}  // namespace seqsweep
