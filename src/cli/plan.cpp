
#include "base/memory.hpp"
#include "base/text.hpp"
#include "cli/job_arguments.hpp"
#include "cli/one_row.hpp"
#include "run/estimate.hpp"
#include "run/run_plan.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/encoder.hpp"
#include "seqsweep/registry.hpp"
#include "store/store_file.hpp"

namespace seqsweep {
namespace {

struct Arguments : JobArguments {
  unsigned threads = 1;
  unsigned seconds = 120;
  std::string format;
};

// What rank 0 and the journal hold for a task, besides its result.
constexpr double kBytesPerTask = 200;

TableCell whole(double number) {
  return static_cast<std::int64_t>(std::ceil(number));
}

TableCell megabytes(double bytes) {
  return whole(bytes / (1 << 20));
}

/// Before they are compressed.
double stored_feature_bytes(const Experiment& experiment) {
  double bytes = 0;
  for_each_stored_encoder(experiment, [&](const Dataset& data, const Value& encoder) {
    Shape shape{.rows = static_cast<double>(data.size())};
    make<Step>(encoder, Encoder::kKind)->plan(data, shape);
    bytes += sizeof(float) * shape.cells();
  });
  return bytes;
}

Estimate::Trial sum_of(const Estimate& estimate) {
  Estimate::Trial total;
  for (const Estimate::Trial& trial : estimate.trials) {
    total.folds += trial.folds;
    total.tasks += trial.tasks;
    total.core_seconds += trial.core_seconds;
    total.result_bytes += trial.result_bytes + kBytesPerTask * trial.tasks;
    total.longest_task = std::max(total.longest_task, trial.longest_task);
  }
  return total;
}

/// Half an hour's work for each worker or more, with twice the time and memory that seem needed.
std::string sbatch_options(const Estimate::Trial& total, double rank_bytes, double threads) {
  constexpr double kMostWorkers = 2048;
  constexpr double kMostMinutes = 240;
  const double workers =
      std::min({total.core_seconds / std::max(1800.0, 4 * total.longest_task), total.tasks, kMostWorkers});
  const double ranks = std::max(std::floor(workers / threads), 1.0);
  const double minutes = 10 + 2 * (total.core_seconds / (ranks * threads) + total.longest_task) / 60;
  return fmt::format("--ntasks={:.0f} --cpus-per-task={:.0f} --mem-per-cpu={:.0f}M --time={:.0f}", ranks,
                     threads, 100 * std::ceil(2 * rank_bytes / threads / (100 << 20)),
                     std::min(minutes, kMostMinutes));
}

std::vector<std::string> describe_trials(const Experiment& experiment, const Estimate& estimate) {
  constexpr std::size_t kListed = 5;
  const Manifest& manifest = experiment.manifest;
  Indices order = all_indices(estimate.trials.size());
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t trial) { return estimate.trials[trial].core_seconds; });
  std::vector<std::string> lines;
  for (std::size_t place = 0; place < order.size(); ++place) {
    const Manifest::Trial& trial = manifest.trials[order[place]];
    const Estimate::Trial& found = estimate.trials[order[place]];
    const std::string name =
        fmt::format("{} on {} ({})", manifest.pipelines[trial.pipeline].name, manifest.data_of(trial).name,
                    manifest.protocol_of(trial).evaluation);
    if (!found.failure.empty()) {
      lines.push_back(fmt::format("{} failed in its trial fit: {}", name, found.failure));
    } else if (place < kListed && found.folds > 0) {
      lines.push_back(fmt::format("{} takes {} of a core.", name, format_duration(found.core_seconds)));
    }
  }
  return lines;
}

int show_plan(const Experiment& experiment, const Arguments& arguments) {
  set_cache_budget(cache_budget_within(memory_share(1), arguments.threads));
  fmt::print(stderr, "The job and its data are in order. Timing trial fits, for {} s at most.\n",
             arguments.seconds);
  const Estimate found = estimate(experiment, arguments.seconds);
  const Estimate::Trial total = sum_of(found);
  const double threads = arguments.threads;
  const double rank_bytes = found.process_bytes + threads * found.working_bytes +
                            std::min(found.cache_bytes, threads * kDefaultCacheBudget);
  // The results, and the tables that they are written from.
  const double master_bytes = rank_bytes + 2 * total.result_bytes;
  double timed = 0;
  for (const Estimate::Trial& trial : found.trials) timed += trial.was_timed ? trial.core_seconds : 0;

  Table table{
      {"folds", "tasks", "core_hours", "longest_task_seconds", "rank_mb", "rank_0_mb", "disk_mb",
       "timed_share"},
      {{whole(total.folds), whole(total.tasks), total.core_seconds / 3600, total.longest_task,
        megabytes(rank_bytes), megabytes(master_bytes),
        megabytes(2 * total.result_bytes + stored_feature_bytes(experiment)), timed / total.core_seconds}},
      describe_trials(experiment, found)};
  table.notes.insert(table.notes.end(), experiment.notes.begin(), experiment.notes.end());
  if (timed < total.core_seconds / 2)
    table.notes.emplace_back(
        "Most of the work was not timed, so the figures are rough. A larger --seconds helps.");
  table.notes.push_back(fmt::format("Suggested: sbatch {} slurm/srun.sbatch JOB",
                                    sbatch_options(total, master_bytes, threads)));
  print_one_row(table, arguments.format, "notes");
  return std::ranges::all_of(found.trials, &std::string::empty, &Estimate::Trial::failure) ? kComplete
                                                                                           : kFailure;
}

[[noreturn]] void plan_and_exit(const Arguments& arguments) {
  Experiment experiment = arguments.prepare();
  experiment.keep_trials(
      [&](const Manifest::Trial& trial) { return is_picked(experiment, trial, arguments.only); });
  std::_Exit(reporting_errors([&] { return show_plan(experiment, arguments); }));
}

}  // namespace

Command plan_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"plan", "Check a job and its data, estimate its time, memory and disk, and suggest sbatch options",
          "plan jobs/splice-gwo.toml",
          arguments->options_with(
              {{"--threads", &arguments->threads, "For each rank of the run; the default is 1"},
               {"--seconds", &arguments->seconds, "The time for trial fits; the default is 120"},
               format_option(arguments->format)}),
          [arguments]() -> int { plan_and_exit(*arguments); }};
}

}  // namespace seqsweep
