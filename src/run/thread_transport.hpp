#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "run/transport.hpp"

namespace seqsweep {

/// The cores that this process may run on. A launcher's pinning makes them fewer than the machine has.
std::size_t allowed_cores();

/// Workers that are threads of this process. The destructor waits for the tasks that have started.
class ThreadTransport : public Transport {
 public:
  /// `peers` is how many workers the whole run has, since they all send their checkpoints to one disk.
  ThreadTransport(std::size_t threads, TaskFunction run, std::size_t peers);
  ~ThreadTransport() override;
  ThreadTransport(const ThreadTransport&) = delete;
  ThreadTransport& operator=(const ThreadTransport&) = delete;

  [[nodiscard]] std::size_t workers() const override { return workers_.size(); }
  void send(std::size_t worker, std::vector<Task> batch) override;
  void tell(std::size_t worker, Notice notice) override;
  std::optional<Report> receive(double timeout) override;
  [[nodiscard]] double now() const override { return steady_seconds() - start_; }

 private:
  class Worker;

  TaskFunction run_;
  std::size_t peers_;
  double start_ = steady_seconds();
  std::mutex mutex_;
  std::deque<Report> reports_;
  std::condition_variable reported_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace seqsweep
