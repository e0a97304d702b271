#include "methods/selectors/subset_fitness.hpp"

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
  const Indices predicted =
      fit(columns)
          ->predict(validation_.records.with_features(validation_.features().take_columns(columns)))
          .classes;
  double wrong = 0;
  double total = 0;
  for (std::size_t row = 0; row < predicted.size(); ++row) {
    wrong += validation_.weights[row] * static_cast<float>(predicted[row] != validation_.labels[row]);
    total += validation_.weights[row];
  }
  return wrong / total;
}

}  // namespace seqsweep
