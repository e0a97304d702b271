#include "run/run_plan.hpp"

#include <algorithm>

#include "experiment/run_task.hpp"

namespace seqsweep {

bool is_picked(const Experiment& experiment, const Manifest::Trial& trial,
               std::span<const std::string> only) {
  const PipelineSpec& pipeline = experiment.job.pipelines[trial.pipeline];
  return only.empty() ||
         std::ranges::any_of(only, [&](const std::string& pattern) { return picks(pattern, pipeline); });
}

void narrow_experiment(Experiment& experiment, std::span<const std::string> only, const Results& earlier) {
  if (only.empty()) return;
  const std::unordered_set<Digest> started = earlier.started_folds();
  const Manifest& manifest = experiment.manifest;
  experiment.keep_trials([&](const Manifest::Trial& trial) {
    bool is_kept = is_picked(experiment, trial, only);
    manifest.for_each_fold(trial, [&](std::size_t repeat, std::size_t fold) {
      is_kept = is_kept || started.contains(manifest.fold_id(trial, repeat, fold));
    });
    return is_kept;
  });
}

std::vector<Task> pending_folds(const Experiment& experiment, std::span<const std::string> only,
                                const Shard& shard, const Results& results) {
  std::vector<Task> roots;
  std::unordered_set<Digest> listed;
  for (std::uint32_t index = 0; index < experiment.manifest.trials.size(); ++index) {
    const Manifest::Trial& trial = experiment.manifest.trials[index];
    if (!is_picked(experiment, trial, only)) continue;
    experiment.manifest.for_each_fold(trial, [&](std::uint32_t repeat, std::uint32_t fold) {
      if (!shard.has(experiment.manifest, trial, repeat, fold) ||
          results.fold(trial, repeat, fold) != nullptr)
        return;
      Task root = fold_task(experiment, index, repeat, fold);
      if (listed.insert(root.id).second) roots.push_back(std::move(root));
    });
  }
  return roots;
}

std::vector<double> fold_costs(const Experiment& experiment) {
  std::vector<double> costs(experiment.manifest.trials.size());
  for (std::uint32_t trial = 0; trial < costs.size(); ++trial) {
    if (experiment.manifest.trials[trial].skipped.empty()) costs[trial] = fold_cost(experiment, trial);
  }
  return costs;
}

}  // namespace seqsweep
