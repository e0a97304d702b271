#include <atomic>
#include <csignal>

#include "analysis/summary.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/failures.hpp"
#include "cli/progress.hpp"
#include "experiment/run_task.hpp"
#include "numeric/simd/target.hpp"
#include "run/mpi_world.hpp"
#include "run/provenance.hpp"
#include "run/run_plan.hpp"
#include "run/scheduler.hpp"
#include "run/thread_transport.hpp"
#include "seqsweep/cache.hpp"
#include "store/store.hpp"

namespace seqsweep {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string command_line;
  std::string job;
  std::string store;
  unsigned threads = 0;
  std::string data_folder;
  std::vector<std::string> overrides;
  std::vector<std::string> only;
  bool retry_failed = false;
  std::string kernel;
  std::string format;
};

std::atomic<bool> stop_requested = false;

void stop_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1})
    std::signal(signal, [](int /*signal*/) { stop_requested = true; });
}

double number_in_environment(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? parse_number(text).value_or(1) : 1;
}

/// One process of a run: alone, or one rank of many. It is never destroyed, so that leaving does not
/// wait for tasks that a signal has cut short.
class Runner {
 public:
  explicit Runner(Arguments arguments) : arguments_(std::move(arguments)) {
    if (arguments_.store.empty())
      arguments_.store = fs::path("results") / fs::path(arguments_.job).stem().concat(".h5");
    if (MpiWorld::was_launched()) world_ = std::make_unique<MpiWorld>();
  }

  [[noreturn]] void run_and_exit() {
    const bool is_master = !world_ || world_->is_master();
    int status = is_master ? reporting_errors([&] { return prepare(); }) : kComplete;
    if (share_experiment(status == kComplete))
      status = reporting_errors([&] { return is_master ? lead() : serve(); });
    // A rank that has lost its place in the exchange of messages must not wait for the others.
    if (is_master || status == kComplete) world_.reset();
    std::_Exit(status);
  }

 private:
  int prepare() {
    const double launched =
        std::max(number_in_environment("SLURM_STEP_NUM_TASKS"), number_in_environment("PMI_SIZE"));
    if (launched > 1 && (!world_ || world_->ranks() == 1)) {
      throw InputError(
          "the launcher has started {} separate copies that cannot talk to each other. Use srun --mpi=pmix, "
          "or the mpirun of the MPI that seqsweep was built with.",
          launched);
    }
    if (!arguments_.kernel.empty()) use_kernel(arguments_.kernel);
    Job job = read_job(arguments_.job, arguments_.overrides);
    for (const std::string& pattern : arguments_.only) require_pipeline(job, pattern);
    experiment_ = prepare_experiment(std::move(job), data_folder_for(arguments_.job, arguments_.data_folder));
    store_ = std::make_unique<StoreWriter>(arguments_.store);
    narrow_experiment(experiment_, arguments_.only, store_->results());
    return kComplete;
  }

  /// False on every rank when the master has nothing to run.
  bool share_experiment(bool is_ready) {
    if (!world_) return is_ready;
    Bytes bytes = world_->is_master() && is_ready ? to_bytes(experiment_) : Bytes();
    world_->broadcast(bytes);
    if (!world_->is_master() && !bytes.empty()) experiment_ = from_bytes<Experiment>(bytes);
    return !bytes.empty();
  }

  ThreadTransport& start_threads() {
    stop_on_signals();
    std::size_t count =
        world_ ? static_cast<std::size_t>(number_in_environment("SLURM_CPUS_PER_TASK")) : allowed_cores();
    if (world_ && world_->ranks() == 1) count = allowed_cores();
    count = arguments_.threads > 0 ? arguments_.threads : std::clamp<std::size_t>(count, 1, allowed_cores());
    set_cache_budget(count * kDefaultCacheBudget);
    return threads_.emplace(count, [this](const Task& task) { return run_task(experiment_, task); });
  }

  int serve() {
    if (!arguments_.kernel.empty()) use_kernel(arguments_.kernel);
    world_->serve(start_threads());
    return kComplete;
  }

  int lead() {
    ThreadTransport& threads = start_threads();
    const bool is_complete = world_ ? run_pending(*world_->connect(threads)) : run_pending(threads);
    store_->finish(experiment_);
    const Results& results = store_->results();
    const Results::FoldCounts folds = results.count_folds();
    fmt::print(stderr, "{} after {}: {} folds done, {} failed, {} pending, in {}\n",
               is_complete ? "Finished" : "Stopped", format_duration(threads.now()), folds.done, folds.failed,
               folds.pending, arguments_.store);
    if (!is_complete) {
      fmt::print(stderr, "Run the same command to go on.\n");
      return kStoppedEarly;
    }
    for (const std::string& line : describe_failures(results)) fmt::print(stderr, "{}\n", line);
    ScoredTrials scored;
    scored.add(results, arguments_.store);
    print_table(overview(scored), arguments_.format);
    return folds.failed + folds.failed_cells > 0 ? kFailure : kComplete;
  }

  bool run_pending(Transport& transport) {
    const RunInfo run =
        describe_run(arguments_.command_line, world_ ? world_->ranks() : 1, transport.workers());
    if (const auto copy = store_->begin(experiment_.manifest, run, arguments_.retry_failed)) {
      fmt::print(stderr, "The job or its data has changed. The earlier results are kept in {}\n",
                 copy->string());
    }
    std::vector<Task> roots = pending_folds(experiment_, arguments_.only, store_->results());
    announce(run, roots.size());
    Progress progress(roots.size(), transport.workers());
    const SchedulerHooks hooks{
        .find = [&](const Digest& id) { return store_->results().find_part(id); },
        .record = [&](TaskRecord record) { store_->record(std::move(record)); },
        .keep_going =
            [&](const Forecast& forecast) {
              store_->sync_when_due();
              progress.update(forecast, transport.now());
              return !stop_requested;
            },
    };
    return schedule(std::move(roots), fold_costs(experiment_), transport, hooks);
  }

  void announce(const RunInfo& run, std::size_t folds) const {
    for (const Dataset& data : experiment_.datasets) {
      std::vector<std::string> classes;
      for (std::uint32_t label = 0; label < data.class_names.size(); ++label) {
        const bool is_positive = data.class_names.size() == 2 && label == data.positive;
        classes.push_back(fmt::format("{} {}{}", data.class_names[label],
                                      std::ranges::count(data.labels, label),
                                      is_positive ? " (positive)" : ""));
      }
      fmt::print(stderr, "{}: {} records; {}\n", data.name, data.size(), fmt::join(classes, ", "));
    }
    for (const std::string& note : experiment_.notes) fmt::print(stderr, "{}\n", note);
    fmt::print(stderr, "{} folds to run, {} done before. Workers: {}{}. Kernel: {}\n", folds,
               store_->results().count_folds().done, run.workers,
               world_ ? fmt::format(" on {} ranks", run.ranks) : "", active_kernel());
  }

  Arguments arguments_;
  std::unique_ptr<MpiWorld> world_;
  Experiment experiment_;
  std::unique_ptr<StoreWriter> store_;
  std::optional<ThreadTransport> threads_;
};

}  // namespace

Command run_command(std::string command_line) {
  const auto arguments = std::make_shared<Arguments>();
  arguments->command_line = std::move(command_line);
  return {"run",
          "Run a job, or resume it. Under mpirun or srun it uses the ranks",
          "run jobs/splice-gwo.toml --set evaluation.repeats=1 --only 'gwo-*'",
          {{"JOB", &arguments->job, "The job file"},
           {"-o,--output", &arguments->store, "The store; the default is results/JOBNAME.h5"},
           {"--threads", &arguments->threads,
            "For each process; the default is every core alone, and one a rank under MPI"},
           data_folder_option(arguments->data_folder),
           override_option(arguments->overrides),
           {"--only", &arguments->only, "Run these pipelines only; * is the wildcard; may be repeated"},
           {"--retry-failed", &arguments->retry_failed, "Run failed tasks again"},
           {"--kernel", &arguments->kernel,
            "Use these vector instructions, such as avx2, instead of the CPU's best"},
           format_option(arguments->format)},
          [arguments]() -> int { Runner(*arguments).run_and_exit(); }};
}

}  // namespace seqsweep
