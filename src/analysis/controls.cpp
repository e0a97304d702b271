#include "analysis/controls.hpp"

#include <cmath>
#include <set>

#include "experiment/metrics.hpp"
#include "methods/scores.hpp"

namespace seqsweep {

std::vector<std::string> Control::names_for(const Manifest::Data& data) {
  if (data.training_count == 0) return {};
  if (data.lengths.empty()) return {"majority"};
  return {"majority", "gc", "length"};
}

Control::Control(std::string_view name, const Manifest::Data& data, const Indices& groups)
    : data_(data),
      groups_(groups),
      values_(data.labels.size()),
      next_in_group_(data.training_count),
      sums_(data.class_names.size()) {
  // Relative to the first record, so that what is constant sums to exactly zero.
  for (std::size_t row = 0; name != "majority" && row < values_.size(); ++row) {
    values_[row] = name == "gc" ? data.gc_shares[row] - data.gc_shares[0]
                                : std::log(static_cast<double>(data.lengths[row]) / data.lengths[0]);
  }
  Sums overall;
  for (std::uint32_t row = 0; row < data.training_count; ++row) {
    sums_[data.labels[row]].add(values_[row], 1);
    overall.add(values_[row], 1);
    if (groups[row] != row) next_in_group_[row] = std::exchange(next_in_group_[groups[row]], row);
  }
  added_variance_ = overall.variance() > 0 ? 1e-6 * overall.variance() : 1;
}

Prediction Control::predict(IndexSpan test_rows) const {
  std::vector<Sums> kept = sums_;
  Indices tested = take(groups_, test_rows);
  if (!std::ranges::is_sorted(tested)) std::ranges::sort(tested);
  tested.erase(std::ranges::unique(tested).begin(), tested.end());
  for (std::uint32_t row : tested) {
    if (row >= data_.training_count) break;
    do {
      kept[data_.labels[row]].add(values_[row], -1);
      row = next_in_group_[row];
    } while (row != 0);
  }

  Scores scores(test_rows.size(), kept.size());
  for (std::size_t label = 0; label < kept.size(); ++label) {
    const bool is_known = kept[label].count > 0;
    const double mean = is_known ? kept[label].mean() : 0;
    const double variance = (is_known ? kept[label].variance() : 0) + added_variance_;
    const double at_mean = is_known ? std::log(sums_[label].count) - std::log(variance) / 2 : -1e300;
    for (std::size_t i = 0; i < test_rows.size(); ++i)
      scores[i][label] = at_mean - std::pow(values_[test_rows[i]] - mean, 2) / (2 * variance);
  }
  softmax_rows(scores);
  return Prediction::from(std::move(scores));
}

namespace {

void add_control(Results& results, std::uint32_t index, std::uint32_t pipeline, std::string_view name) {
  const Manifest& manifest = results.manifest;
  const Manifest::Trial& trial =
      results.manifest.trials.emplace_back(Manifest::Trial{index, pipeline, digest_of(index, pipeline), {}});
  const Manifest::Protocol& protocol = manifest.protocol_of(trial);
  const Manifest::Data& data = manifest.data_of(trial);
  const Control control(name, data, protocol.groups);
  manifest.for_each_fold(trial, [&](std::size_t repeat, std::size_t fold) {
    const Indices& rows = protocol.test_rows[repeat][fold];
    FoldResult result;
    result.prediction = control.predict(rows);
    result.findings.feature_count = name == "majority" ? 0 : 1;
    if (!protocol.is_pooled()) {
      result.metrics = compute_metrics(take(data.labels, rows), result.prediction, data.positive,
                                       result.findings.feature_count);
    }
    if (!manifest.keeps_scores(trial, repeat)) result.prediction = {};
    results.add_fold(manifest.fold_id(trial, repeat, fold), std::move(result));
  });
}

}  // namespace

Results control_results(const Manifest& manifest) {
  std::set<std::uint32_t> protocols;
  for (const Manifest::Trial& trial : manifest.trials) {
    if (!manifest.data_of(trial).is_shuffled()) protocols.insert(trial.protocol);
  }
  Results results;
  results.manifest = manifest;
  results.manifest.trials.clear();
  std::vector<Manifest::Pipeline>& pipelines = results.manifest.pipelines;
  pipelines.clear();
  for (const std::uint32_t protocol : protocols) {
    const std::vector<std::string> names =
        Control::names_for(manifest.data[manifest.protocols[protocol].data]);
    for (std::uint32_t i = 0; i < names.size(); ++i) {
      if (i == pipelines.size())
        pipelines.push_back({std::string(kControlPrefix) + names[i], "train", {}, {}, {}, {}});
      add_control(results, protocol, i, names[i]);
    }
  }
  return results;
}

}  // namespace seqsweep
