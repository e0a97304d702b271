#pragma once

#include <deque>
#include <unordered_map>

#include "experiment/task.hpp"

namespace seqsweep {

/// The tasks that can run, in the order that serves a worker best.
///
/// Continuations come first, since they finish work. Then a worker stays with the family of tasks whose
/// shared work it has cached, takes up a family that nobody has, opens a new fold, and only last joins
/// another worker's family. Within a family, long tasks go first.
class ReadyQueue {
 public:
  /// The roots are opened in the order given.
  ReadyQueue(std::vector<Task> roots, std::size_t workers);

  void add_continuation(Task task);
  void add_children(std::vector<Task> children);

  [[nodiscard]] std::size_t size() const { return size_; }

  /// The queue must not be empty.
  Task take(std::size_t worker);

 private:
  using Families = std::unordered_map<std::uint64_t, std::deque<Task>>;

  Families::iterator choose_family(std::size_t worker);

  std::deque<Task> continuations_;
  Families families_;
  std::deque<std::uint64_t> unclaimed_;
  std::vector<Task> roots_;  // The next is the last.
  std::vector<std::uint64_t> family_of_worker_;
  std::size_t size_;
};

}  // namespace seqsweep
