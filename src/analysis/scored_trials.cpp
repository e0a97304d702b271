#include "analysis/scored_trials.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/controls.hpp"
#include "base/text.hpp"
#include "experiment/metrics.hpp"
#include "store/store.hpp"

namespace seqsweep {
namespace {

ScoredTrial score_trial(const Results& results, const Manifest::Trial& entry, const std::string& store) {
  const Manifest& manifest = results.manifest;
  const Manifest::Pipeline& pipeline = manifest.pipelines[entry.pipeline];
  return {&results, &entry,        &manifest.data_of(entry),    &manifest.protocol_of(entry), &pipeline,
          store,    pipeline.name, trial_scores(results, entry)};
}

/// Those with shuffled labels join the trial that they are a test of.
std::vector<ScoredTrial> score_trials(const Results& results, const std::string& store) {
  std::vector<ScoredTrial> trials;
  std::map<std::tuple<std::int64_t, std::string, std::uint32_t>, std::size_t> index_of;
  for (const Manifest::Trial& entry : results.manifest.trials) {
    ScoredTrial trial = score_trial(results, entry, store);
    if (!trial.data->is_shuffled()) {
      index_of[{trial.protocol->data, trial.protocol->evaluation, entry.pipeline}] = trials.size();
      trials.push_back(std::move(trial));
      continue;
    }
    const auto original = index_of.find({trial.data->shuffle_of, trial.protocol->evaluation, entry.pipeline});
    if (original != index_of.end()) trials[original->second].shuffled.push_back(std::move(trial.scores));
  }
  return trials;
}

}  // namespace

std::string ScoredTrial::table_name() const {
  const std::size_t suffix = pipeline->factors.empty() ? 0 : settings_label(pipeline->factors).size() + 2;
  return name.substr(0, name.size() - suffix);
}

std::vector<double> ScoredTrial::values(std::size_t metric) const {
  std::vector<double> found;
  for (const ScoredUnit& unit : scores.units)
    found.push_back(unit.failed ? std::nan("") : unit.metrics.at(metric));
  return found;
}

bool ScoredTrial::has_splits_of(const ScoredTrial& other) const {
  if (protocol == other.protocol) return true;
  const auto [here, there] = std::ranges::mismatch(protocol->test_rows, other.protocol->test_rows);
  return data->checksum == other.data->checksum && protocol->groups == other.protocol->groups &&
         (here == protocol->test_rows.end() || there == other.protocol->test_rows.end());
}

std::string ScoredTrial::value_of(std::string_view key) const {
  if (key == "data") return data->name;
  if (key == "evaluation") return protocol->evaluation;
  if (key == "pipeline") return name;
  if (key == "fit_on") return pipeline->fit_on;
  const auto factor = std::ranges::find(pipeline->factors, key, &Setting::key);
  return factor != pipeline->factors.end() ? factor->value : "";
}

std::string ScoredTrial::obstacle() const {
  if (!entry->skipped.empty()) return "n/a";
  if (std::ranges::any_of(scores.units, &ScoredUnit::failed)) return "failed";
  return scores.units.empty() ? "pending" : "";
}

std::optional<std::size_t> ScoredTrial::find_metric(const std::string& metric) const {
  const std::vector<std::string> names = metric_names(data->class_names);
  const auto found = std::ranges::find(names, metric);
  return found != names.end() ? std::optional<std::size_t>(found - names.begin()) : std::nullopt;
}

/// The first `earlier` trials are those of other stores.
void ScoredTrials::add_trial(ScoredTrial trial, std::size_t earlier) {
  for (ScoredTrial& other : std::span(trials_).first(earlier)) {
    if (other.pipeline->name != trial.pipeline->name || other.data->name != trial.data->name ||
        other.protocol->evaluation != trial.protocol->evaluation) {
      continue;
    }
    if (trial.is_control && trial.has_splits_of(other)) return;
    for (ScoredTrial* namesake : {&other, &trial})
      namesake->name = fmt::format("{}:{}", namesake->store, namesake->pipeline->name);
  }
  trials_.push_back(std::move(trial));
}

void ScoredTrials::add(const Results& results, const std::string& store_name) {
  stores_.push_back({store_name, &results});
  std::vector<ScoredTrial> added = score_trials(results, store_name);
  if (with_controls_) {
    const Results& controls = owned_.emplace_back(control_results(results.manifest));
    for (const Manifest::Trial& entry : controls.manifest.trials)
      added.emplace_back(score_trial(controls, entry, store_name)).is_control = true;
    std::ranges::stable_sort(added, {}, [](const ScoredTrial& trial) { return trial.entry->protocol; });
  }
  const std::size_t earlier = trials_.size();
  for (ScoredTrial& trial : added) add_trial(std::move(trial), earlier);
  if (const auto kernels = results.kernels(); kernels.size() > 1) {
    store_caveats_.push_back(fmt::format("{} mixes the CPU kernels {}, which differ in the last bits.",
                                         store_name, fmt::join(kernels, " and ")));
  }
  if (const std::size_t cells = results.count_folds().failed_cells; cells > 0) {
    store_caveats_.push_back(fmt::format(
        "{} grid cells failed in {}, and could not win. `status` gives the causes.", cells, store_name));
  }
}

void ScoredTrials::load(const std::filesystem::path& store, Detail detail) {
  const std::string stem = store.stem();
  add(owned_.emplace_back(load_results(store, detail)),
      std::ranges::count(stores_, stem, &Store::name) == 0 ? stem : store.string());
}

std::vector<Family> ScoredTrials::families() const {
  std::vector<Family> families;
  std::map<std::pair<std::string, std::string>, std::size_t> index_of;
  for (const ScoredTrial& trial : trials_) {
    if (!trial.entry->skipped.empty()) continue;
    const auto [entry, is_new] =
        index_of.try_emplace({trial.data->name, trial.protocol->evaluation}, families.size());
    if (is_new) families.emplace_back();
    families[entry->second].push_back(&trial);
  }
  return families;
}

bool ScoredTrials::has_optimistic() const {
  return std::ranges::any_of(trials_, [](const ScoredTrial& trial) { return trial.is_optimistic(); });
}

std::vector<std::string> ScoredTrials::factor_keys() const {
  std::vector<std::string> keys;
  for (const ScoredTrial& trial : trials_) {
    for (const Setting& factor : trial.pipeline->factors) add_once(keys, factor.key);
  }
  std::erase(keys, "fit_on");
  return keys;
}

void ScoredTrials::require_key(const std::string& key) const {
  std::vector<std::string> keys = factor_keys();
  keys.insert(keys.begin(), {"data", "evaluation", "pipeline", "fit_on"});
  if (std::ranges::count(keys, key) == 0)
    throw InputError("there is no key '{}'. {}", key, suggest(key, keys));
}

void ScoredTrials::require_metric(const std::string& metric) const {
  if (trials_.empty() || std::ranges::any_of(trials_, [&](const ScoredTrial& trial) {
        return trial.find_metric(metric).has_value();
      }))
    return;
  metric_index(metric, trials_.front().data->class_names);
}

void ScoredTrials::keep_where(const std::string& condition) {
  const std::size_t equals = condition.find('=');
  if (equals == std::string::npos)
    throw InputError("--where {}: expected KEY=VALUE, as in fit_on=train.", condition);
  const std::string key = condition.substr(0, equals);
  const std::string pattern = condition.substr(equals + 1);
  require_key(key);
  std::vector<std::string> values;
  for (const ScoredTrial& trial : trials_) add_once(values, trial.value_of(key));
  std::erase_if(trials_,
                [&](const ScoredTrial& trial) { return !matches_glob(pattern, trial.value_of(key)); });
  if (trials_.empty())
    throw InputError("--where {}: nothing has that value. {}", condition, suggest(pattern, values));
}

std::vector<std::string> ScoredTrials::caveats() const {
  std::vector<std::string> notes = store_caveats_;
  for (const ScoredTrial& trial : trials_) {
    if (trial.is_optimistic())
      add_once(notes, "fit_on=all is optimistic: steps before the classifier have seen the test rows.");
    if (trial.scores.pending > 0)
      add_once(notes, "Some folds are pending. A figure covers only its n finished ones.");
    if (trial.obstacle() == "failed")
      add_once(notes, "A pipeline with a failed fold has no figure. `status` gives the causes.");
    if (!trial.entry->skipped.empty())
      add_once(notes, fmt::format("{} is n/a on {}: {}", trial.name, trial.data->name, trial.entry->skipped));
  }
  return notes;
}

}  // namespace seqsweep
