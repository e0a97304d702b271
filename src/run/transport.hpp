#pragma once

#include <functional>
#include <optional>

#include "experiment/task.hpp"

namespace seqsweep {

/// What a worker sends back for each task.
struct Report {
  Digest id;
  Outcome outcome;
  std::uint32_t worker = 0;
  double seconds = 0;
  std::string kernel;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, id, outcome, worker, seconds, kernel);
  }
};

using TaskFunction = std::function<Outcome(const Task&)>;

/// All that the scheduler knows of workers: threads, ranks, or a simulation.
class Transport {
 public:
  virtual ~Transport() = default;

  [[nodiscard]] virtual std::size_t workers() const = 0;

  /// Queues tasks for one worker, which runs them in order and reports each as it ends.
  virtual void send(std::size_t worker, std::vector<Task> batch) = 0;

  /// Sleeps until there is a report, or for about `timeout` seconds.
  virtual std::optional<Report> receive(double timeout) = 0;

  /// Seconds since the start.
  [[nodiscard]] virtual double now() const = 0;
};

}  // namespace seqsweep
