#include "run/thread_transport.hpp"

#include <sched.h>

#include <atomic>

#include "numeric/simd/target.hpp"

namespace seqsweep {

std::size_t allowed_cores() {
  std::array<cpu_set_t, 8> cores{};  // One set holds 1024.
  if (sched_getaffinity(0, sizeof cores, cores.data()) != 0) return 1;
  return CPU_COUNT_S(sizeof cores, cores.data());
}

class ThreadTransport::Worker : public TaskHost {
 public:
  Worker(ThreadTransport& transport, std::uint32_t number)
      : transport_(transport),
        number_(number),
        thread_([this](const std::stop_token& stop) { work(stop); }) {}

  void add(std::vector<Task> batch) {
    {
      const std::scoped_lock lock(mutex_);
      std::ranges::move(batch, std::back_inserter(tasks_));
    }
    changed_.notify_one();
  }

  void add(Notice notice) {
    has_spare_workers_ = notice.has_spare_workers;
    const std::scoped_lock lock(mutex_);
    // A task that has thrown no longer waits for its shares.
    if (notice.share.offer != offer_ || notice.share.first == notice.share.last) return;
    shares_.push_back(std::move(notice.share));
    changed_.notify_one();
  }

 private:
  /// All workers together save ten times and 20 MB a second at most, so that the master keeps up.
  [[nodiscard]] double seconds_between_saves(std::size_t bytes) const override {
    return std::clamp(static_cast<double>(transport_.peers_) * (0.1 + static_cast<double>(bytes) / 20e6), 1.0,
                      600.0);
  }

  void save(const Bytes& progress) override { report(Report::Kind::progress, {{false, progress}, {}, {}}); }

  [[nodiscard]] bool has_spare_workers() const override { return has_spare_workers_; }

  void offer(const Bytes& context, const std::vector<Bytes>& items) override {
    Outcome outcome;
    Task& work = outcome.children.emplace_back();
    work.id = digest_of(task_.id, "offer", ++offers_);
    work.stage = Task::Stage::wolves;
    work.trial = task_.trial;
    work.carried = context;
    for (const Bytes& item : items) work.inputs.push_back({false, item});
    {
      const std::scoped_lock lock(mutex_);
      offer_ = work.id;
      shares_.clear();
    }
    report(Report::Kind::offer, std::move(outcome));
  }

  Share next_share() override {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, thread_.get_stop_token(), [&] { return !shares_.empty(); }))
      throw std::runtime_error("the run has stopped");
    Share share = std::move(shares_.front());
    shares_.pop_front();
    return share;
  }

  void report(Report::Kind kind, Outcome outcome, double seconds = 0) {
    const std::scoped_lock lock(transport_.mutex_);
    transport_.reports_.push_back({task_.id, std::move(outcome), number_, seconds, kernel_, kind});
    transport_.reported_.notify_one();
  }

  Outcome run_task() {
    // A share is short, and has no identity to keep a checkpoint under.
    if (task_.stage == Task::Stage::wolves) return transport_.run_(task_);
    const TaskScope scope(*this, task_.progress);
    return transport_.run_(task_);
  }

  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !tasks_.empty(); }) && !stop.stop_requested()) {
      task_ = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      const double start = steady_seconds();
      Outcome outcome = run_task();
      report(Report::Kind::ended, std::move(outcome), steady_seconds() - start);
      lock.lock();
    }
  }

  ThreadTransport& transport_;
  std::uint32_t number_;
  std::string kernel_ = active_kernel();
  Task task_;
  std::size_t offers_ = 0;
  std::atomic<bool> has_spare_workers_ = false;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Task> tasks_;
  Digest offer_;
  std::deque<Share> shares_;
  std::jthread thread_;
};

ThreadTransport::ThreadTransport(std::size_t threads, TaskFunction run, std::size_t peers)
    : run_(std::move(run)), peers_(peers) {
  for (std::uint32_t worker = 0; worker < threads; ++worker)
    workers_.push_back(std::make_unique<Worker>(*this, worker));
}

ThreadTransport::~ThreadTransport() = default;

void ThreadTransport::send(std::size_t worker, std::vector<Task> batch) {
  workers_[worker]->add(std::move(batch));
}

void ThreadTransport::tell(std::size_t worker, Notice notice) {
  workers_[worker]->add(std::move(notice));
}

std::optional<Report> ThreadTransport::receive(double timeout) {
  std::unique_lock lock(mutex_);
  if (reports_.empty() && timeout > 0) reported_.wait_for(lock, std::chrono::duration<double>(timeout));
  if (reports_.empty()) return std::nullopt;
  Report report = std::move(reports_.front());
  reports_.pop_front();
  return report;
}

}  // namespace seqsweep
