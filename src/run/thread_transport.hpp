#pragma once

#include <chrono>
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
  ThreadTransport(std::size_t threads, TaskFunction run);

  [[nodiscard]] std::size_t workers() const override { return threads_.size(); }
  void send(std::size_t worker, std::vector<Task> batch) override;
  std::optional<Report> receive(double timeout) override;
  [[nodiscard]] double now() const override;

 private:
  struct Inbox {
    std::deque<Task> tasks;
    std::condition_variable_any filled;
  };

  void work(const std::stop_token& stop, std::uint32_t worker);

  TaskFunction run_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::vector<Inbox> inboxes_;
  std::deque<Report> reports_;
  std::condition_variable reported_;
  std::vector<std::jthread> threads_;
};

}  // namespace seqsweep
