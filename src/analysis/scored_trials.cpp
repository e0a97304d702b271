#include "analysis/scored_trials.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "experiment/metrics.hpp"
#include "store/store.hpp"

namespace seqsweep {
namespace {

void add_once(std::vector<std::string>& texts, const std::string& text) {
  if (std::ranges::count(texts, text) == 0) texts.push_back(text);
}

}  // namespace

std::string ScoredTrial::value_of(std::string_view key) const {
  if (key == "data") return data->name;
  if (key == "evaluation") return protocol->evaluation;
  if (key == "pipeline") return name;
  if (key == "fit_on") return pipeline->fit_on;
  const auto factor = std::ranges::find(pipeline->factors, key, &Setting::key);
  return factor != pipeline->factors.end() ? factor->value : "";
}

std::string ScoredTrial::obstacle() const {
  if (!skipped.empty()) return "n/a";
  if (std::ranges::any_of(scores.units, &ScoredUnit::failed)) return "failed";
  return scores.units.empty() ? "pending" : "";
}

std::optional<std::size_t> ScoredTrial::find_metric(const std::string& metric) const {
  const std::vector<std::string> names = metric_names(data->class_names);
  const auto found = std::ranges::find(names, metric);
  return found != names.end() ? std::optional<std::size_t>(found - names.begin()) : std::nullopt;
}

void ScoredTrials::add(const Results& results, const std::string& store_name) {
  const Manifest& manifest = manifests_.emplace_back(results.manifest);
  const std::size_t earlier = trials_.size();
  for (const Manifest::Trial& entry : manifest.trials) {
    const Manifest::Pipeline& pipeline = manifest.pipelines[entry.pipeline];
    ScoredTrial trial{
        &manifest.data_of(entry),    &manifest.protocol_of(entry), &pipeline, pipeline.name, entry.skipped,
        trial_scores(results, entry)};
    for (std::size_t i = 0; i < earlier; ++i) {
      ScoredTrial& other = trials_[i];
      if (other.pipeline->name != pipeline.name || other.data->name != trial.data->name ||
          other.protocol->evaluation != trial.protocol->evaluation) {
        continue;
      }
      other.name = fmt::format("{}:{}", store_of_trial_[i], pipeline.name);
      trial.name = fmt::format("{}:{}", store_name, pipeline.name);
    }
    trials_.push_back(std::move(trial));
    store_of_trial_.push_back(store_name);
  }
  if (const auto kernels = results.kernels(); kernels.size() > 1) {
    store_caveats_.push_back(fmt::format("{} mixes the CPU kernels {}, which differ in the last bits.",
                                         store_name, fmt::join(kernels, " and ")));
  }
  if (const std::size_t cells = results.count_folds().failed_cells; cells > 0) {
    store_caveats_.push_back(fmt::format(
        "{} grid cells failed in {}, and could not win. `status` gives the causes.", cells, store_name));
  }
}

void ScoredTrials::load(const std::filesystem::path& store) {
  const std::string stem = store.stem();
  add(load_results(store), std::ranges::count(store_of_trial_, stem) == 0 ? stem : store.string());
}

bool ScoredTrials::has_optimistic() const {
  return std::ranges::any_of(trials_,
                             [](const ScoredTrial& trial) { return trial.pipeline->fit_on == "all"; });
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
    if (trial.pipeline->fit_on == "all")
      add_once(notes, "fit_on=all is optimistic: steps before the classifier have seen the test rows.");
    if (trial.scores.pending > 0)
      add_once(notes, "Some folds are pending. A figure covers only its n finished ones.");
    if (trial.obstacle() == "failed")
      add_once(notes, "A pipeline with a failed fold has no figure. `status` gives the causes.");
    if (!trial.skipped.empty())
      add_once(notes, fmt::format("{} is n/a on {}: {}", trial.name, trial.data->name, trial.skipped));
  }
  return notes;
}

}  // namespace seqsweep
