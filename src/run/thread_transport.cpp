#include "run/thread_transport.hpp"

#include <sched.h>

#include "numeric/simd/target.hpp"

namespace seqsweep {

std::size_t allowed_cores() {
  std::array<cpu_set_t, 8> cores{};  // One set holds 1024.
  if (sched_getaffinity(0, sizeof cores, cores.data()) != 0) return 1;
  return CPU_COUNT_S(sizeof cores, cores.data());
}

ThreadTransport::ThreadTransport(std::size_t threads, TaskFunction run)
    : run_(std::move(run)), inboxes_(threads) {
  for (std::uint32_t worker = 0; worker < threads; ++worker) {
    threads_.emplace_back([this, worker](const std::stop_token& stop) { work(stop, worker); });
  }
}

void ThreadTransport::send(std::size_t worker, std::vector<Task> batch) {
  {
    const std::scoped_lock lock(mutex_);
    std::ranges::move(batch, std::back_inserter(inboxes_[worker].tasks));
  }
  inboxes_[worker].filled.notify_one();
}

std::optional<Report> ThreadTransport::receive(double timeout) {
  std::unique_lock lock(mutex_);
  if (reports_.empty() && timeout > 0) reported_.wait_for(lock, std::chrono::duration<double>(timeout));
  if (reports_.empty()) return std::nullopt;
  Report report = std::move(reports_.front());
  reports_.pop_front();
  return report;
}

double ThreadTransport::now() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void ThreadTransport::work(const std::stop_token& stop, std::uint32_t worker) {
  const std::string kernel = active_kernel();
  Inbox& inbox = inboxes_[worker];
  std::unique_lock lock(mutex_);
  while (inbox.filled.wait(lock, stop, [&] { return !inbox.tasks.empty(); }) && !stop.stop_requested()) {
    const Task task = std::move(inbox.tasks.front());
    inbox.tasks.pop_front();
    lock.unlock();
    const double start = now();
    Report report{task.id, run_(task), worker, 0, kernel};
    report.seconds = now() - start;
    lock.lock();
    reports_.push_back(std::move(report));
    reported_.notify_one();
  }
}

}  // namespace seqsweep
