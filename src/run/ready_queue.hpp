#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include "run/forecast.hpp"

namespace seqsweep {

/// The tasks that can run, in the order that serves a worker best.
///
/// Continuations come first, since they finish work, and then any task so long that it could end up running
/// alone. Otherwise a worker stays with the family of tasks whose shared work it has cached, takes up a
/// family that nobody has, opens a new fold, and only last joins another worker's family. Within a family,
/// long tasks go first.
class ReadyQueue {
 public:
  /// The roots are opened in the order given.
  ReadyQueue(std::vector<Task> roots, std::size_t workers, const Forecast& forecast);

  void add_continuation(Task task);
  void add_children(std::vector<Task> children);

  /// How long the run is expected to go on. It decides which tasks count as long.
  void set_seconds_left(double seconds) { seconds_left_ = seconds; }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// The queue must not be empty.
  Task take(std::size_t worker);

 private:
  struct Family {
    std::deque<Task> tasks;
    double next_seconds = 0;
    bool is_claimed = false;
  };

  using Families = std::unordered_map<std::uint64_t, Family>;

  Families::iterator choose_family(std::size_t worker);
  void update_rank(Families::iterator family);

  const Forecast& forecast_;
  std::deque<Task> continuations_;
  Families families_;
  std::set<std::pair<double, std::uint64_t>, std::greater<>> by_next_seconds_;
  std::deque<std::uint64_t> unclaimed_;  // Some may have been claimed since.
  std::vector<Task> roots_;              // The next is the last.
  std::vector<std::uint64_t> family_of_worker_;
  std::size_t size_;
  double seconds_left_ = 0;
};

}  // namespace seqsweep
