#include "analysis/summary.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/estimates.hpp"
#include "analysis/permutation_test.hpp"

namespace seqsweep {
namespace {

/// Mean, spread and interval, or what stands in their way.
std::array<TableCell, 4> cells_of(const ScoredTrial& trial, const std::string& metric,
                                  const MeanEstimate& estimate) {
  const std::string obstacle = trial.find_metric(metric) ? trial.obstacle() : "n/a";
  if (!obstacle.empty()) return {obstacle};
  const auto unless_missing = [&](double value) {
    return std::isnan(value) && !std::isnan(estimate.mean) ? TableCell() : value;
  };
  return {estimate.mean, trial.scores.units.size() > 1 ? estimate.sd : TableCell(),
          unless_missing(estimate.low), unless_missing(estimate.high)};
}

/// Spares the bootstrap, for tables that show no interval.
std::array<TableCell, 4> figure(const ScoredTrial& trial, const std::string& metric) {
  return cells_of(trial, metric, estimate_over_folds(trial, metric));
}

bool varies(const ScoredTrials& scored, const std::string& key) {
  return std::ranges::any_of(scored.trials(), [&](const ScoredTrial& trial) {
    return trial.value_of(key) != scored.trials().front().value_of(key);
  });
}

std::vector<std::string> values_of(const ScoredTrial& trial, const std::vector<std::string>& keys) {
  std::vector<std::string> values(keys.size());
  std::ranges::transform(keys, values.begin(), [&](const std::string& key) { return trial.value_of(key); });
  return values;
}

/// `row_key`, and as few others as it takes for each trial to have a place of its own.
std::vector<std::string> row_keys(const ScoredTrials& scored, const std::string& row_key,
                                  const std::string& column_key) {
  std::vector<std::string> keys{column_key, row_key};
  const auto places = [&] {
    std::set<std::vector<std::string>> distinct;
    for (const ScoredTrial& trial : scored.trials()) distinct.insert(values_of(trial, keys));
    return distinct.size();
  };
  std::vector<std::string> others = scored.factor_keys();
  others.insert(others.begin(), {"data", "evaluation", "fit_on"});
  others.emplace_back("pipeline");
  for (const std::string& key : others) {
    if (key == row_key || key == column_key) continue;
    const std::size_t before = places();
    keys.push_back(key);
    if (places() == before && !(key == "fit_on" && scored.has_optimistic())) keys.pop_back();
  }
  keys.erase(keys.begin());
  return keys;
}

}  // namespace

TableCell published_figure(const ScoredTrial& trial, const std::string& metric) {
  for (const auto& [name, value] : trial.pipeline->published) {
    if (name == metric) return value;
  }
  return {};
}

Table list_metrics(const ScoredTrials& scored, const std::vector<std::string>& metrics) {
  Table table{{"data", "evaluation", "pipeline", "fit_on", "metric", "mean", "sd", "ci_low", "ci_high", "n"},
              {},
              scored.caveats()};
  const std::vector<std::string> factors = scored.factor_keys();
  // A swept `metric` of knn must not take the place of the column of that name.
  for (const std::string& key : factors)
    table.header.push_back(std::ranges::count(table.header, key) > 0 ? "each:" + key : key);
  for (const ScoredTrial& trial : scored.trials()) {
    const std::vector<MeanEstimate> estimates = estimate_metrics(trial, metrics);
    for (std::size_t i = 0; i < metrics.size(); ++i) {
      const std::string& metric = metrics[i];
      std::vector<TableCell> row{trial.data->name, trial.protocol->evaluation, trial.name,
                                 trial.pipeline->fit_on, metric};
      std::ranges::copy(cells_of(trial, metric, estimates[i]), std::back_inserter(row));
      row.push_back(count_cell(trial.scores.units.size()));
      std::ranges::copy(values_of(trial, factors), std::back_inserter(row));
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

Table overview(const ScoredTrials& scored) {
  std::vector<std::string> keys{"data", "evaluation", "pipeline"};
  std::erase_if(keys, [&](const std::string& key) { return key != "pipeline" && !varies(scored, key); });
  if (scored.has_optimistic()) keys.emplace_back("fit_on");
  std::vector<std::string> metrics{"accuracy", "mcc", "auroc", "n_features"};
  std::set<std::string> published;
  for (const ScoredTrial& trial : scored.trials()) {
    for (const auto& entry : trial.pipeline->published) published.insert(entry.first);
    if (std::ranges::count(metrics, trial.protocol->metric) == 0)
      metrics.insert(metrics.end() - 1, trial.protocol->metric);
  }
  std::ranges::copy_if(published, std::back_inserter(metrics),
                       [&](const std::string& metric) { return std::ranges::count(metrics, metric) == 0; });

  Table table{keys, {}, scored.caveats()};
  table.header.emplace_back("n");
  for (const std::string& metric : metrics) {
    table.header.push_back(metric);
    if (metric == "accuracy") table.header.emplace_back("sd");
    if (published.contains(metric)) table.header.emplace_back("published");
  }
  const bool has_permutations =
      std::ranges::any_of(scored.trials(), [](const ScoredTrial& trial) { return !trial.shuffled.empty(); });
  if (has_permutations) table.header.emplace_back("p_permutation");
  for (const ScoredTrial& trial : scored.trials()) {
    std::vector<TableCell>& row = table.rows.emplace_back();
    std::ranges::copy(values_of(trial, keys), std::back_inserter(row));
    row.push_back(count_cell(trial.scores.units.size()));
    for (const std::string& metric : metrics) {
      std::copy_n(figure(trial, metric).begin(), metric == "accuracy" ? 2 : 1, std::back_inserter(row));
      if (published.contains(metric)) row.push_back(published_figure(trial, metric));
    }
    if (!has_permutations) continue;
    row.push_back(trial.shuffled.empty()
                      ? TableCell()
                      : permutation_test(trial, trial.protocol->metric, Alternative::greater).p);
  }
  return table;
}

Table pivot(const ScoredTrials& scored, const std::string& metric, const std::string& row_key,
            const std::string& column_key) {
  if (row_key == column_key) throw InputError("--rows and --columns need two different keys.");
  const std::vector<std::string> keys = row_keys(scored, row_key, column_key);
  Table table{keys, {}, scored.caveats()};
  std::map<std::vector<std::string>, std::size_t> row_of;
  std::map<std::string, std::size_t> column_of;
  for (const ScoredTrial& trial : scored.trials()) {
    const std::vector<std::string> labels = values_of(trial, keys);
    const auto [row, is_new_row] = row_of.try_emplace(labels, table.rows.size());
    if (is_new_row) table.rows.emplace_back(labels.begin(), labels.end());
    const auto [column, is_new_column] =
        column_of.try_emplace(trial.value_of(column_key), table.header.size());
    if (is_new_column) table.header.push_back(column->first.empty() ? "none" : column->first);
    table.rows[row->second].resize(table.header.size());
    table.rows[row->second][column->second] = figure(trial, metric).front();
  }
  for (auto& row : table.rows) row.resize(table.header.size());
  table.notes.insert(table.notes.begin(), fmt::format("Mean {} by {} and {}.", metric, row_key, column_key));
  return table;
}

}  // namespace seqsweep
