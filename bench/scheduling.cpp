// The real scheduler on tasks that compute nothing.
//
//   mpirun -n 32 seqsweep_scheduling sleep SECONDS TASKS    real ranks, and tasks that sleep
//   seqsweep_scheduling simulate JOB STORE REPEATS RANKS    a virtual clock, and the task times in STORE

#include <unistd.h>

#include <map>
#include <thread>

#include "experiment/run_task.hpp"
#include "run/mpi_world.hpp"
#include "run/run_plan.hpp"
#include "run/scheduler.hpp"
#include "run/simulated_transport.hpp"
#include "run/thread_transport.hpp"
#include "store/store.hpp"

namespace seqsweep {
namespace {

/// Returns the sum of the tasks' seconds.
double run_all(std::vector<Task> roots, std::span<const double> costs, Transport& transport) {
  UnfinishedWork unfinished(std::filesystem::temp_directory_path() / fmt::format("seqsweep-{}", getpid()),
                            "");
  double busy = 0;
  schedule(std::move(roots), costs, transport,
           {.find = [](const Digest& /*id*/) { return std::nullopt; },
            .record = [&](const TaskRecord& record) { busy += record.timing.seconds; },
            .keep_going = [](const Forecast& /*forecast*/) { return true; },
            .unfinished = unfinished});
  unfinished.discard();
  return busy;
}

void sleep_on_ranks(double mean_seconds, std::uint32_t count) {
  MpiWorld world;
  const auto sleep = [](const Task& task) {
    std::this_thread::sleep_for(
        std::chrono::duration<double>(task.cost * (0.5 + Random(Seed{task.id.low}).uniform())));
    return Outcome();
  };
  ThreadTransport thread(1, sleep, world.ranks());
  if (!world.is_master()) return world.serve(thread);
  std::vector<Task> roots(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    roots[index].id = roots[index].root = digest_of(index);
    roots[index].cost = mean_seconds;
  }
  const auto ranks = world.connect(thread);
  const double start = ranks->now();
  const double busy = run_all(std::move(roots), std::array{mean_seconds}, *ranks);
  const double seconds = ranks->now() - start;
  fmt::print("| {} | {} | {} | {:.3g} | {:.0f} | {:.1f}% |\n", world.ranks(), count, mean_seconds, seconds,
             count / seconds, 100 * busy / seconds / static_cast<double>(world.ranks()));
}

void simulate(const std::filesystem::path& job, const std::string& store, const std::string& repeats,
              std::size_t ranks) {
  // A message may find its rank in its longest sleep, and the master handles 20,000 tasks a second.
  constexpr SimulatedTransport::Network kNetwork{.latency = 2e-3, .master_seconds = 2.5e-5};
  const Results measured = load_results(store);
  const auto places = measured.manifest.fold_places();
  std::map<std::pair<Digest, Task::Stage>, std::vector<double>> seconds;
  for (const Timing& timing : measured.timings)
    seconds[{measured.manifest.trials[places.at(timing.root).trial].identity, timing.stage}].push_back(
        timing.seconds);

  const Experiment experiment =
      prepare_experiment(read_job(job, {"evaluation.repeats=" + repeats}), job.parent_path());
  if (std::ranges::any_of(experiment.job.pipelines, &PipelineSpec::has_grid))
    throw InputError("the simulation takes jobs without grids.");
  const auto expand = [&](const Task& task) {
    const bool has_members =
        task.stage == Task::Stage::fold && experiment.cell_costs[task.trial][0].members > 0;
    return has_members ? run_task(experiment, task) : Outcome();
  };
  const auto draw_seconds = [&](const Task& task) {
    // A fold's measured time includes its vote.
    if (task.stage == Task::Stage::vote) return 0.0;
    const std::vector<double>& known =
        seconds.at({experiment.manifest.trials[task.trial].identity, task.stage});
    return known[task.id.low % known.size()];
  };
  SimulatedTransport transport(ranks, kNetwork, expand, draw_seconds);
  Results none;
  none.manifest = experiment.manifest;
  const double busy = run_all(pending_folds(experiment, {}, {}, none), fold_costs(experiment), transport);
  fmt::print("| {} | {:.3g} | {} | {:.3g} | {:.1f}% |\n", repeats, busy / 3600, ranks, transport.now(),
             100 * transport.efficiency());
}

}  // namespace
}  // namespace seqsweep

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.at(0) == "sleep") {
    seqsweep::sleep_on_ranks(std::stod(arguments.at(1)), std::stoul(arguments.at(2)));
  } else {
    seqsweep::simulate(arguments.at(1), arguments.at(2), arguments.at(3), std::stoul(arguments.at(4)));
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
