#pragma once

#include "seqsweep/digest.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {

struct TaskResult {
  bool failed = false;
  Bytes bytes;  ///< The message, when it failed.

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, failed, bytes); }
};

/// A unit of work. Its result depends on its fields and the experiment, and on nothing else.
struct Task {
  /// The first four start a task, and are saved by number. The next three continue one. The last is a
  /// share of a running task's wolves, for a spare worker: `carried` is their context, and `inputs` are they.
  enum class Stage : std::uint8_t { fold, cell, refit, member, choose, attach_grid, vote, wolves };

  Digest id;    ///< Equal for tasks with equal results, also between jobs.
  Digest root;  ///< The fold that it serves.
  Stage stage = Stage::fold;
  std::uint32_t trial = 0;
  std::uint32_t repeat = 0;
  std::uint32_t fold = 0;
  std::uint32_t cell = 0;
  std::uint32_t member = 0;
  double cost = 0;             ///< Estimated core-seconds, without those of its children.
  std::uint64_t affinity = 0;  ///< Equal for tasks that share cached work.
  Bytes carried;  ///< What a continuation keeps from the stage before, or a preset member's recipe.
  std::vector<TaskResult> inputs;  ///< A continuation's: the results of the children, in order.
  Bytes progress{};                ///< Its last checkpoint. It saves time, and changes no result.

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, id, root, stage, trial, repeat, fold, cell, member, cost, affinity, carried,
                     inputs, progress);
  }
};

/// A task either ends with a result, or yields children and a continuation that takes its place.
struct Outcome {
  TaskResult result;
  std::vector<Task> children;
  std::vector<Task> continuation;  ///< One, or none.

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, result, children, continuation);
  }
};

}  // namespace seqsweep
