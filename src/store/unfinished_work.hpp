#pragma once

#include <optional>
#include <unordered_map>

#include "experiment/task.hpp"
#include "store/file.hpp"

namespace seqsweep {

/// What is known of the tasks that have begun and not ended: their checkpoints, and how often a process
/// has died under them. It lives in a folder beside the store, and losing it loses no finished work.
///
/// A death cannot be written down when it happens. So it is counted whenever a task is sent, and taken back
/// when the task returns or the run stops in good order.
class UnfinishedWork {
 public:
  /// Checkpoints that another `program` wrote are ignored, since its states may be laid out otherwise.
  UnfinishedWork(const std::filesystem::path& store, std::string program);

  /// Since the task last made progress. It must not be under way.
  [[nodiscard]] unsigned deaths(const Task& task) const;

  /// Call it before sending. It gives each task its checkpoint.
  void note_sent(std::size_t worker, std::span<Task> batch);
  void note_progress(const Task& task, const Bytes& progress);
  /// Call it once the task's result is safe.
  void note_ended(const Digest& id, Task::Stage stage);

  /// Whether a write has found the disk full.
  [[nodiscard]] bool lacks_room() const { return lacks_room_; }

  /// Ends a run. Only the tasks of `dead_workers` keep the death that was counted for them.
  void close(std::span<const std::size_t> dead_workers);

  /// For when the whole job has run.
  void discard();

 private:
  struct Attempt {
    std::uint64_t deaths = 0;
    std::optional<std::size_t> worker;
  };

  /// A record of the log. The last for a key holds.
  struct Entry {
    Digest key;
    std::uint64_t deaths;
  };

  void unless_full(const std::function<void()>& write);
  void flush();
  void rewrite_log();
  [[nodiscard]] Bytes load(const std::filesystem::path& checkpoint) const;

  std::filesystem::path folder_;
  std::string program_;
  std::unordered_map<Digest, std::filesystem::path> checkpoints_;
  std::unordered_map<Digest, Attempt> attempts_;
  std::optional<File> log_;
  std::vector<Entry> unwritten_;
  std::size_t logged_ = 0;
  bool lacks_room_ = false;
};

/// The fold of each task that has a checkpoint.
std::vector<Digest> checkpointed_folds(const std::filesystem::path& store);

}  // namespace seqsweep
