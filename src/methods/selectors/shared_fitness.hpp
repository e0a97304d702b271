#pragma once

#include "base/task_scope.hpp"
#include "methods/selectors/subset_fitness.hpp"

namespace seqsweep {

/// All that a SubsetFitness is made of, so that another process can make the same one.
struct FitnessProblem {
  Value classifier;
  TrainingView view;
  Split split;
  Seed seed;
};

/// Judges a generation's subsets, and hands some to the run's spare workers where that pays.
class SharedFitness {
 public:
  using Judged = std::function<void(std::size_t index, double error)>;

  explicit SharedFitness(FitnessProblem problem);

  /// Calls `judged` once for each subset, in any order.
  void judge(std::span<const Indices> subsets, const Judged& judged);

 private:
  void judge_here(std::span<const Indices> subsets, std::size_t first, std::size_t last,
                  const Judged& judged);
  [[nodiscard]] bool pays_to_share(std::size_t subsets);

  FitnessProblem problem_;
  ClassifierPointer classifier_;
  SubsetFitness fitness_;
  Bytes context_;  // The problem, once it has been worth sending.
  double calls_ = 0;
  double seconds_ = 0;
};

/// A spare worker's side: the Share::results for some of the items that a SharedFitness has offered.
Bytes judge_offered_subsets(const Bytes& context, std::span<const Bytes> items);

}  // namespace seqsweep
