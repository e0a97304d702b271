#include "methods/selectors/shared_fitness.hpp"

#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

// A share goes to the master and on to a worker, and comes back the same way. Each of them may be asleep.
constexpr double kRoundTripSeconds = 5e-3;
constexpr double kBytesPerSecond = 1e9;

/// A view only points at its class names, so they travel beside it.
struct PackedProblem {
  FitnessProblem problem;
  std::vector<std::string> class_names;

  void serialize(auto& archive, unsigned /*version*/) {
    TrainingView& view = problem.view;
    serialize_fields(archive, problem.classifier, view.records, view.class_count, view.labels, view.weights,
                     view.groups, problem.split.kept, problem.split.held_out, problem.seed.value,
                     class_names);
  }
};

}  // namespace

SharedFitness::SharedFitness(FitnessProblem problem)
    : problem_(std::move(problem)),
      classifier_(make<Classifier>(problem_.classifier)),
      fitness_(*classifier_, problem_.view, problem_.split, problem_.seed) {}

void SharedFitness::judge_here(std::span<const Indices> subsets, std::size_t first, std::size_t last,
                               const Judged& judged) {
  for (std::size_t index = first; index < last; ++index) {
    const double start = steady_seconds();
    const double error = fitness_.error(subsets[index]);
    seconds_ += steady_seconds() - start;
    ++calls_;
    judged(index, error);
  }
}

bool SharedFitness::pays_to_share(std::size_t subsets) {
  const double one_call = seconds_ / calls_;
  if (subsets < 2 || one_call < kRoundTripSeconds) return false;
  if (context_.empty()) {
    const auto names = problem_.view.class_names;
    context_ = to_bytes(PackedProblem{problem_, {names.begin(), names.end()}});
  }
  return one_call >= kRoundTripSeconds + static_cast<double>(subsets * context_.size()) / kBytesPerSecond;
}

void SharedFitness::judge(std::span<const Indices> subsets, const Judged& judged) {
  const TaskScope* scope = TaskScope::current();
  std::size_t next = 0;
  const auto can_share = [&] {
    return scope != nullptr && calls_ > 0 && scope->host().has_spare_workers() &&
           pays_to_share(subsets.size() - next);
  };
  for (; next < subsets.size() && !can_share(); ++next) judge_here(subsets, next, next + 1, judged);
  if (next == subsets.size()) return;

  std::vector<Bytes> items;
  for (const Indices& subset : subsets.subspan(next)) items.push_back(to_bytes(subset));
  scope->host().offer(context_, items);
  for (std::size_t left = items.size(); left > 0;) {
    const Share share = scope->host().next_share();
    left -= share.last - share.first;
    std::size_t index = next + share.first;
    if (share.results.empty()) {
      judge_here(subsets, index, next + share.last, judged);
    } else {
      for (const double error : from_bytes<std::vector<double>>(share.results)) judged(index++, error);
    }
  }
}

Bytes judge_offered_subsets(const Bytes& context, std::span<const Bytes> items) {
  auto [problem, class_names] = from_bytes<PackedProblem>(context);
  problem.view.class_names = class_names;
  const ClassifierPointer classifier = make<Classifier>(problem.classifier);
  const SubsetFitness fitness(*classifier, problem.view, problem.split, problem.seed);
  std::vector<double> errors;
  for (const Bytes& item : items) errors.push_back(fitness.error(from_bytes<Indices>(item)));
  return to_bytes(errors);
}

}  // namespace seqsweep
