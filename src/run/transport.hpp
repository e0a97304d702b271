#pragma once

#include <functional>
#include <optional>

#include "base/task_scope.hpp"
#include "experiment/task.hpp"

namespace seqsweep {

/// What a worker has to say of a task.
struct Report {
  enum class Kind : std::uint8_t {
    ended,
    progress,  ///< The outcome's result holds a checkpoint.
    offer,     ///< The outcome's one child is work that spare workers could share.
    lost,      ///< From the transport: the worker has died, with all that it was sent.
  };

  Digest id;
  Outcome outcome;
  std::uint32_t worker = 0;
  double seconds = 0;
  std::string kernel;
  Kind kind = Kind::ended;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, id, outcome, worker, seconds, kernel, kind);
  }
};

/// What the scheduler has to say to a task that is running.
struct Notice {
  bool has_spare_workers = false;
  Share share;  ///< May be of no items.

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, has_spare_workers, share); }
};

using TaskFunction = std::function<Outcome(const Task&)>;

/// All that the scheduler knows of workers: threads, ranks, or a simulation.
class Transport {
 public:
  virtual ~Transport() = default;

  [[nodiscard]] virtual std::size_t workers() const = 0;

  /// Queues tasks for one worker, which runs them in order and reports each as it ends.
  virtual void send(std::size_t worker, std::vector<Task> batch) = 0;

  /// Reaches the worker at once, past its queue.
  virtual void tell(std::size_t worker, Notice notice) = 0;

  /// Sleeps until there is a report, or for about `timeout` seconds.
  virtual std::optional<Report> receive(double timeout) = 0;

  /// Ends the run. Returns the workers that are lost, or that give no sign of life within `timeout` seconds.
  virtual std::vector<std::size_t> dismiss(double /*timeout*/) { return {}; }

  /// Seconds since the start.
  [[nodiscard]] virtual double now() const = 0;
};

}  // namespace seqsweep
