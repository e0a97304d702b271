#pragma once

#include <cstddef>
#include <cstdint>

namespace seqsweep {

enum class Criterion : std::uint8_t { gini, entropy, squared_error };

/// Ways to cut one tree node in two, each given by the sums over one of its sides. A channel is one kind of
/// sum: each class's weight, or for squared error the weighted target and then the weight.
struct SplitCandidates {
  Criterion criterion;
  std::size_t channels;
  bool counts_rows;     ///< A further channel counts rows. Without it, weights stand for counts.
  double least_rows;    ///< On each side.
  const double* node;   ///< The whole node's sums.
  const double* sides;  ///< By channel, then by candidate.
  std::size_t stride;   ///< From channel to channel. At least padded(count).
  std::size_t count;
};

struct BestCandidate {
  std::size_t index;
  double score;  ///< Higher is purer, and comparable within a node. Minus infinity when none is allowed.
};

struct SplitKernels {
  /// Of equally good candidates, the first wins.
  BestCandidate (*best_candidate)(const SplitCandidates& candidates);
};

const SplitKernels& split_kernels();

}  // namespace seqsweep
