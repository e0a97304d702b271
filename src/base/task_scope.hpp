#pragma once

#include <limits>

#include "seqsweep/digest.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {

/// Seconds on a clock that never goes back.
double steady_seconds();

/// What became of the items from `first` to before `last` of an offer.
struct Share {
  Digest offer;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  Bytes results;  ///< Empty when the task must do them itself.

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, offer, first, last, results);
  }
};

/// What a running task may ask of the run around it. No answer changes the task's result.
class TaskHost {
 public:
  static constexpr double kNever = std::numeric_limits<double>::infinity();

  virtual ~TaskHost() = default;

  [[nodiscard]] virtual double seconds_between_saves(std::size_t /*bytes*/) const { return kNever; }
  /// Keeps `progress` for the next TaskScope of this task, in place of the last.
  virtual void save(const Bytes& /*progress*/) {}

  /// How long an iterative fit runs before it is cut short.
  [[nodiscard]] virtual double trial_seconds() const { return kNever; }

  [[nodiscard]] virtual bool has_spare_workers() const { return false; }
  /// Offers spare workers some items of work. Each item then comes back in exactly one next_share().
  virtual void offer(const Bytes& /*context*/, const std::vector<Bytes>& /*items*/) {}
  virtual Share next_share() { return {}; }
};

/// Ties the fits on this thread to a host, and holds their checkpoints.
class TaskScope {
 public:
  /// `progress` is what a host was last given to save, or nothing.
  TaskScope(TaskHost& host, std::string_view progress);
  ~TaskScope();
  TaskScope(const TaskScope&) = delete;
  TaskScope& operator=(const TaskScope&) = delete;

  /// Null outside any.
  static TaskScope* current();

  [[nodiscard]] TaskHost& host() const { return host_; }

  /// What the fits that were cut short would have gone on to take.
  [[nodiscard]] double skipped_seconds() const { return skipped_seconds_; }

 private:
  friend class Checkpoint;
  using States = std::vector<std::pair<Digest, Bytes>>;

  TaskHost& host_;
  States reached_;    // In the order in which their fits began.
  States unreached_;  // From an earlier run.
  double skipped_seconds_ = 0;
};

}  // namespace seqsweep
