#include "run/estimate.hpp"

#include <future>
#include <map>
#include <thread>

#include "base/cache_loan.hpp"
#include "base/memory.hpp"
#include "base/task_scope.hpp"
#include "base/thread_clock.hpp"
#include "experiment/run_task.hpp"
#include "seqsweep/cache.hpp"

namespace seqsweep {
namespace {

double budget_used() {
  return static_cast<double>(cache_bytes() + most_bytes_lent());
}

/// Runs a fold as a run would, with its shared work, but only some of its cells and members and only the
/// start of its long fits, and adds what the rest would take.
class FoldSampler : public TaskHost {
 public:
  struct Sample {
    TaskResult result;
    double seconds = 0;
    double longest_task = 0;
  };

  FoldSampler(const Experiment& experiment, double slice) : experiment_(experiment), slice_(slice) {}

  Sample run(Task task) {
    const auto [known, is_new] = known_.try_emplace(task.id);
    Sample sample{known->second};
    while (is_new) {
      Outcome outcome = run_timed(task, sample);
      if (outcome.continuation.empty()) {
        sample.result = known->second = std::move(outcome.result);
        break;
      }
      task = std::move(outcome.continuation.front());
      task.inputs = run_some(outcome.children, sample);
    }
    return sample;
  }

  /// The most that the process has held outside the cache.
  [[nodiscard]] double most_uncached() const { return most_uncached_; }

 private:
  [[nodiscard]] double trial_seconds() const override { return slice_; }

  Outcome run_timed(const Task& task, Sample& sample) {
    const TaskScope scope(*this, {});
    const double start = thread_seconds();
    Outcome outcome = run_task(experiment_, task);
    const double seconds = thread_seconds() - start + scope.skipped_seconds();
    sample.seconds += seconds;
    sample.longest_task = std::max(sample.longest_task, seconds);
    most_uncached_ = std::max(most_uncached_, peak_memory() - budget_used());
    return outcome;
  }

  /// The first child pays for what all share, so the others set the pace for those that are left out.
  std::vector<TaskResult> run_some(const std::vector<Task>& children, Sample& whole) {
    Indices order = all_indices(children.size());
    Random(Seed{}).shuffle(order);
    std::vector<TaskResult> results(children.size());
    double later_cost = 0;
    double later_seconds = 0;
    double deadline = kNever;
    for (const std::uint32_t index : order) {
      const Task& child = children[index];
      if (later_cost > 0 && thread_seconds() > deadline &&
          known_.try_emplace(child.id, results[order[0]]).second)
        whole.seconds += child.cost * later_seconds / later_cost;
      const bool counts = index != order[0] && !known_.contains(child.id);
      Sample sample = run(child);
      results[index] = std::move(sample.result);
      whole.seconds += sample.seconds;
      whole.longest_task = std::max(whole.longest_task, sample.longest_task);
      deadline = std::min(deadline, thread_seconds() + slice_);
      later_cost += counts ? child.cost : 0;
      later_seconds += counts ? sample.seconds : 0;
    }
    return results;
  }

  const Experiment& experiment_;
  double slice_;
  std::map<Digest, TaskResult> known_;
  double most_uncached_ = 0;
};

/// By the methods' rough costs alone.
Estimate::Trial rough_estimate(const Experiment& experiment, std::uint32_t index) {
  const Manifest::Trial& trial = experiment.manifest.trials[index];
  if (!trial.skipped.empty()) return {};
  const PipelineSpec& spec = experiment.job.pipelines[trial.pipeline];
  const Manifest::Protocol& protocol = experiment.manifest.protocol_of(trial);
  const auto& costs = experiment.cell_costs[index];
  const auto cells = static_cast<double>(costs.size());
  Estimate::Trial rough;
  experiment.manifest.for_each_fold(trial,
                                    [&](std::size_t /*repeat*/, std::size_t /*fold*/) { ++rough.folds; });
  rough.tasks = rough.folds * (1 + costs.front().members);
  if (spec.has_grid()) rough.tasks += rough.folds + cells * (spec.fit_on_all ? 1 : rough.folds);
  rough.core_seconds = rough.folds * fold_cost(experiment, index);
  rough.longest_task = fold_cost(experiment, index) / std::max(cells, costs.front().members);
  rough.result_bytes =
      rough.folds * static_cast<double>(protocol.test_rows[0][0].size() * sizeof(double) *
                                        (1 + experiment.manifest.data_of(trial).class_names.size()));
  return rough;
}

/// The costliest trial of every [[pipeline]] table, then the next of each, so that all kinds get timed.
/// Trials whose single tasks would use up the time go last.
Indices timing_order(const Experiment& experiment, const Estimate& rough, double seconds) {
  Indices order =
      indices_where(rough.trials.size(), [&](std::size_t trial) { return rough.trials[trial].folds > 0; });
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t trial) { return rough.trials[trial].core_seconds; });
  std::map<std::string, std::size_t> seen;
  std::vector<std::pair<bool, std::size_t>> turn(rough.trials.size());
  for (const std::uint32_t trial : order) {
    turn[trial] = {rough.trials[trial].longest_task > seconds,
                   seen[experiment.job.pipelines[experiment.manifest.trials[trial].pipeline].table_name]++};
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t trial) { return turn[trial]; });
  return order;
}

/// An estimate that one thread improves while another may take it.
struct Progress {
  std::mutex mutex;
  Estimate estimate;
};

/// The first fold also pays for what all folds share. The second shows what each further one costs.
void time_trial(const Experiment& experiment, std::uint32_t index, FoldSampler& sampler, Progress& progress) {
  const Manifest& manifest = experiment.manifest;
  std::vector<Task> folds;
  manifest.for_each_fold(manifest.trials[index], [&](std::uint32_t repeat, std::uint32_t fold) {
    if (folds.size() < 2) folds.push_back(fold_task(experiment, index, repeat, fold));
  });
  double first_seconds = 0;
  for (std::size_t earlier = 0; earlier < folds.size(); ++earlier) {
    const double cached_before = budget_used();
    const FoldSampler::Sample sample = sampler.run(folds[earlier]);
    const std::scoped_lock lock(progress.mutex);
    Estimate& estimate = progress.estimate;
    Estimate::Trial& trial = estimate.trials[index];
    const double alike = trial.folds - static_cast<double>(earlier);
    trial.core_seconds = first_seconds + alike * sample.seconds;
    trial.longest_task = std::max(trial.was_timed ? trial.longest_task : 0, sample.longest_task);
    trial.result_bytes = trial.folds * static_cast<double>(sample.result.bytes.size());
    trial.was_timed = true;
    if (sample.result.failed) trial.failure = sample.result.bytes;
    first_seconds = sample.seconds;
    estimate.cache_bytes += (earlier == 0 ? 1 : alike) * std::max(budget_used() - cached_before, 0.0);
    estimate.working_bytes = std::max(sampler.most_uncached() - estimate.process_bytes, 0.0);
  }
}

void scale_untimed(const Experiment& experiment, const Estimate& rough, Estimate& estimate) {
  const auto table_of = [&](std::size_t trial) {
    return experiment.job.pipelines[experiment.manifest.trials[trial].pipeline].table_name;
  };
  std::vector<double> all_paces;
  std::map<std::string, std::vector<double>> by_table;
  for (std::size_t trial = 0; trial < rough.trials.size(); ++trial) {
    if (!estimate.trials[trial].was_timed) continue;
    all_paces.push_back(estimate.trials[trial].core_seconds / rough.trials[trial].core_seconds);
    by_table[table_of(trial)].push_back(all_paces.back());
  }
  for (std::size_t trial = 0; trial < rough.trials.size(); ++trial) {
    std::vector<double>& paces = by_table.contains(table_of(trial)) ? by_table[table_of(trial)] : all_paces;
    if (estimate.trials[trial].was_timed || paces.empty()) continue;
    // The median, since the first trials have paid for the work that they share with the rest.
    const auto median = paces.begin() + static_cast<std::ptrdiff_t>((paces.size() - 1) / 2);
    std::ranges::nth_element(paces, median);
    estimate.trials[trial].core_seconds *= *median;
    estimate.trials[trial].longest_task *= *median;
  }
}

}  // namespace

Estimate estimate(const Experiment& experiment, double seconds) {
  Estimate rough;
  rough.process_bytes = peak_memory();
  for (std::uint32_t trial = 0; trial < experiment.manifest.trials.size(); ++trial)
    rough.trials.push_back(rough_estimate(experiment, trial));
  const auto progress = std::make_shared<Progress>();
  progress->estimate = rough;
  std::packaged_task<void()> timing(
      [&experiment, seconds, progress, order = timing_order(experiment, rough, seconds)] {
        // A trial has two folds, and a fold several fits that may each take a slice, or cannot be cut short.
        FoldSampler sampler(experiment,
                            std::clamp(seconds / static_cast<double>(12 * order.size() + 1), 0.1, 1.0));
        for (const std::uint32_t trial : order) time_trial(experiment, trial, sampler, *progress);
      });
  std::future<void> timed = timing.get_future();
  std::thread(std::move(timing)).detach();
  if (timed.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready) timed.get();
  const std::scoped_lock lock(progress->mutex);
  Estimate found = progress->estimate;
  scale_untimed(experiment, rough, found);
  return found;
}

}  // namespace seqsweep
