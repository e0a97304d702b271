#include "methods/selectors/subset_fitness.hpp"

#include "methods/scores.hpp"

namespace seqsweep {

SubsetFitness::SubsetFitness(const Classifier& classifier, const TrainingView& view, const Split& split,
                             Seed seed)
    : classifier_(classifier),
      training_(view.take_rows(split.kept)),
      validation_(view.take_rows(split.held_out)),
      seed_(seed) {}

ModelPointer SubsetFitness::fit(IndexSpan columns) const {
  return classifier_.fit(training_.with_features(training_.features().take_columns(columns)),
                         {.seed = seed_, .screening = true});
}

double SubsetFitness::error(IndexSpan columns) const {
  if (columns.empty()) return 1;
  const Records held_out = validation_.records.with_features(validation_.features().take_columns(columns));
  return weighted_error(validation_, fit(columns)->predict(held_out).classes);
}

}  // namespace seqsweep
