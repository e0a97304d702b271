#pragma once

#include <deque>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "experiment/fold_result.hpp"
#include "experiment/manifest.hpp"
#include "experiment/task.hpp"

namespace seqsweep {

/// The provenance of one start of `run`.
struct RunInfo {
  std::uint32_t number = 0;  ///< From 1.
  std::string started;       ///< UTC, in ISO 8601.
  std::string version;
  std::string commit;
  std::string command;
  std::string host;
  std::string cpu;
  std::uint32_t ranks = 1;
  std::uint32_t workers = 1;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, number, started, version, commit, command, host, cpu, ranks, workers);
  }
};

/// Where and when a task ran.
struct Timing {
  Digest root;
  Task::Stage stage = Task::Stage::fold;
  std::uint32_t index = 0;  ///< Of the cell or the member.
  std::uint32_t run = 0;
  std::uint32_t worker = 0;
  double start = 0;    ///< Seconds into the run.
  double seconds = 0;  ///< Without those of its children.
  std::string kernel;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, root, stage, index, run, worker, start, seconds, kernel);
  }
};

/// A finished task, as the journal holds it.
struct TaskRecord {
  Digest id;
  TaskResult result;
  Timing timing;

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, id, result, timing); }
};

/// Most of a large store is predictions. Metrics and their intervals need them only after a single pass.
enum class Detail : std::uint8_t { everything, metrics };

/// Everything in a store and its journal.
class Results {
 public:
  /// The result of a task below a fold.
  struct Part {
    Digest root;  ///< It is dropped when this fold is done. Zero keeps it, for grids that may grow.
    TaskResult result;
  };

  struct FoldCounts {
    std::size_t done = 0;
    std::size_t failed = 0;
    std::size_t pending = 0;
    std::size_t failed_cells = 0;
  };

  Manifest manifest;
  std::vector<RunInfo> runs;
  std::deque<Timing> timings;

  void add(TaskRecord record);
  void add_fold(const Digest& id, FoldResult fold);
  void add_part(const Digest& id, Part part);

  /// Takes in the results of another store of the same job. Those that are here already stay, unless they
  /// failed.
  void absorb(Results other);

  /// Null until the fold has finished or failed.
  [[nodiscard]] const FoldResult* fold(const Manifest::Trial& trial, std::size_t repeat,
                                       std::size_t fold) const;

  /// What a task below a fold gave, if it has run.
  [[nodiscard]] std::optional<TaskResult> find_part(const Digest& id) const;
  [[nodiscard]] const std::unordered_map<Digest, Part>& parts() const { return parts_; }

  /// The folds for which any task has finished.
  [[nodiscard]] std::unordered_set<Digest> started_folds() const;

  [[nodiscard]] std::uint32_t next_run_number() const { return runs.empty() ? 1 : runs.back().number + 1; }

  [[nodiscard]] FoldCounts count_folds() const;
  [[nodiscard]] std::vector<std::string> kernels() const;

  /// So that failed tasks, and the folds that they were part of, run again.
  void forget_failures();

 private:
  std::unordered_map<Digest, FoldResult> folds_;
  std::unordered_map<Digest, Part> parts_;
  std::unordered_multimap<Digest, Digest> parts_of_fold_;
  std::unordered_map<Digest, Digest> fold_of_refit_;
};

inline constexpr std::array kStageNames{"fold", "cell", "refit", "member"};

}  // namespace seqsweep
