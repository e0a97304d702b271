#include <atomic>
#include <csignal>

#include "analysis/summary.hpp"
#include "base/allocation.hpp"
#include "base/text.hpp"
#include "cli/failures.hpp"
#include "cli/job_arguments.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "experiment/run_task.hpp"
#include "numeric/simd/target.hpp"
#include "run/launch.hpp"
#include "run/provenance.hpp"
#include "run/run_plan.hpp"
#include "run/scheduler.hpp"
#include "run/thread_transport.hpp"
#include "seqsweep/cache.hpp"
#include "store/store.hpp"

namespace seqsweep {
namespace {

namespace fs = std::filesystem;

struct Arguments : JobArguments {
  std::string command_line;
  std::string store;
  std::string shard;
  unsigned threads = 0;
  bool retry_failed = false;
  std::string kernel;
  std::string format;
};

std::atomic<int> stop_signal = 0;

void stop_on(int signal) {
  std::signal(signal, [](int received) { stop_signal = received; });
}

/// One process of a run: alone, or one rank of many. It is never destroyed, so that leaving does not
/// wait for tasks that a signal has cut short.
class Runner {
 public:
  explicit Runner(Arguments arguments) : arguments_(std::move(arguments)) {
    if (arguments_.store.empty())
      arguments_.store = fs::path("results") / fs::path(arguments_.job).stem().concat(".h5");
    // The wall-time warning may come at any moment.
    stop_on(SIGUSR1);
    if (MpiWorld::was_launched()) world_ = std::make_unique<MpiWorld>();
  }

  [[noreturn]] void run_and_exit() {
    const bool is_master = !world_ || world_->is_master();
    int status = is_master ? reporting_errors([&] { return prepare(); }) : kComplete;
    if (share_experiment(status == kComplete))
      status = reporting_errors([&] { return is_master ? lead() : serve(); });
    store_.reset();
    // A rank that has lost its place in the exchange of messages must not wait for the others.
    if (is_master || status == kComplete) world_.reset();
    std::_Exit(status);
  }

 private:
  int prepare() {
    require_connected(world_.get());
    if (!arguments_.kernel.empty()) use_kernel(arguments_.kernel);
    if (!arguments_.shard.empty()) {
      shard_ = Shard::parse(arguments_.shard);
      arguments_.store = shard_.store_beside(arguments_.store);
    }
    experiment_ = arguments_.prepare();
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
    keep_freed_memory();
    stop_on(SIGINT);
    stop_on(SIGTERM);
    const std::size_t count = thread_count(world_.get(), arguments_.threads);
    cache_budget_ = cache_budget_for(world_.get(), count);
    set_cache_budget(cache_budget_);
    return threads_.emplace(
        count, [this](const Task& task) { return run_task(experiment_, task); },
        world_ ? world_->sum(count) : count);
  }

  int serve() {
    if (!arguments_.kernel.empty()) use_kernel(arguments_.kernel);
    world_->serve(start_threads());
    return kComplete;
  }

  int lead() {
    ThreadTransport& threads = start_threads();
    // The ranks are let go last, since that aborts the job if one has died.
    const std::unique_ptr<Transport> ranks = world_ ? world_->connect(threads) : nullptr;
    Ending ending;
    try {
      ending = run_pending(ranks ? *ranks : threads);
      store_->finish(experiment_);
    } catch (const StoreNotWritten& error) {
      return stop_for_room(error);
    } catch (const std::system_error& error) {
      if (!means_disk_full(error.code())) throw;
      return stop_for_room(error);
    }
    return conclude(ending, threads.now());
  }

  static int stop_for_room(const std::exception& error) {
    fmt::print(stderr,
               "seqsweep: {}\nThe finished work is safe in the journal. Make room on the disk, and run the "
               "same command to go on.\n",
               error.what());
    return kStoppedEarly;
  }

  [[nodiscard]] int conclude(const Ending& ending, double seconds) const {
    const Results& results = store_->results();
    const Results::FoldCounts folds = results.count_folds();
    if (ending.lost_workers > 0)
      fmt::print(stderr, "Workers that died, and whose work others took: {}\n", ending.lost_workers);
    if (ending.shared_wolves > 0)
      fmt::print(stderr, "Spare workers judged {} wolves.\n", ending.shared_wolves);
    fmt::print(stderr, "{} after {}: {} folds done, {} failed, {} pending, in {}\n",
               ending.is_complete ? "Finished" : "Stopped", format_duration(seconds), folds.done,
               folds.failed, folds.pending, arguments_.store);
    if (!ending.is_complete) {
      fmt::print(stderr, "{}Run the same command to go on.\n",
                 stop_signal == 0 ? "The disk is nearly full. Make room. " : "");
      return kStoppedEarly;
    }
    for (const std::string& line : describe_failures(results)) fmt::print(stderr, "{}\n", line);
    if (shard_.count == 1) {
      ScoredTrials scored;
      scored.add(results, arguments_.store);
      print_table(overview(scored), arguments_.format);
      save_report(scored, report_beside(arguments_.store));
      fmt::print(stderr, "The report is {}\n", report_beside(arguments_.store).string());
    }
    return folds.failed + folds.failed_cells > 0 ? kFailure : kComplete;
  }

  Ending run_pending(Transport& transport) {
    const RunInfo run =
        describe_run(arguments_.command_line, world_ ? world_->ranks() : 1, transport.workers());
    if (const auto copy = store_->begin(experiment_.manifest, run, arguments_.retry_failed)) {
      fmt::print(stderr, "The job or its data has changed. The earlier results are kept in {}\n",
                 copy->string());
    }
    std::vector<Task> roots = pending_folds(experiment_, arguments_.only, shard_, store_->results());
    announce(run, roots.size());
    Progress progress(roots.size(), transport.workers());
    UnfinishedWork unfinished(arguments_.store, run.version + run.commit);
    const SchedulerHooks hooks{
        .find = [&](const Digest& id) { return store_->results().find_part(id); },
        .record = [&](TaskRecord record) { store_->record(std::move(record)); },
        .keep_going =
            [&](const Forecast& forecast) {
              store_->sync_when_due();
              progress.update(forecast, transport.now());
              return stop_signal == 0 && !store_->lacks_room() && !unfinished.lacks_room();
            },
        .unfinished = unfinished,
    };
    Ending ending;
    try {
      ending = schedule(std::move(roots), fold_costs(experiment_), transport, hooks);
    } catch (const std::system_error&) {
      store_->require_lock();
      // The disk's fault, and no task's.
      unfinished.close({});
      throw;
    }
    // SIGTERM means the wall time, or that mpirun has lost a rank. Only then do some fail to answer.
    // Either way SIGKILL may follow in a second.
    unfinished.close(transport.dismiss(stop_signal == SIGTERM ? 0.5 : kSecondsToAnswer));
    if (ending.is_complete && arguments_.only.empty()) unfinished.discard();
    return ending;
  }

  void announce(const RunInfo& run, std::size_t folds) const {
    for (std::size_t index = 0; index < experiment_.datasets.size(); ++index) {
      if (experiment_.manifest.data[index].is_shuffled()) continue;
      const Dataset& data = experiment_.datasets[index];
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
    fmt::print(stderr, "{} folds to run, {} done before. Workers: {}{}. Kernel: {}. Cache: {} MB\n", folds,
               store_->results().count_folds().done, run.workers,
               world_ ? fmt::format(" on {} ranks", run.ranks) : "", active_kernel(), cache_budget_ >> 20);
  }

  Arguments arguments_;
  std::unique_ptr<MpiWorld> world_;
  Shard shard_;
  std::size_t cache_budget_ = 0;
  Experiment experiment_;
  std::unique_ptr<StoreWriter> store_;
  std::optional<ThreadTransport> threads_;
};

}  // namespace

Command run_command(std::string command_line) {
  const auto arguments = std::make_shared<Arguments>();
  arguments->command_line = std::move(command_line);
  return {"run", "Run a job, or resume it. Under mpirun or srun it uses the ranks",
          "run jobs/splice-gwo.toml --set evaluation.repeats=1 --only 'gwo-*'",
          arguments->options_with(
              {{"-o,--output", &arguments->store, "The store; the default is results/JOBNAME.h5"},
               threads_option(arguments->threads),
               {"--shard", &arguments->shard,
                "Run one part of the folds, such as 2/8, into a store named like NAME.shard-2-of-8.h5"},
               {"--retry-failed", &arguments->retry_failed, "Run failed tasks again"},
               {"--kernel", &arguments->kernel,
                "Use these vector instructions, such as avx2, instead of the CPU's best"},
               format_option(arguments->format)}),
          [arguments]() -> int { Runner(*arguments).run_and_exit(); }};
}

}  // namespace seqsweep
