#include "methods/out_of_fold.hpp"

#include <algorithm>

#include "seqsweep/splitter.hpp"

namespace seqsweep {

Scores out_of_fold_scores(const TrainingView& view, std::size_t folds, const FitOptions& options,
                          const FitFunction& fit) {
  Scores scores(view.size(), view.class_count);
  std::size_t fold = 0;
  for (const Split& split : fold_splits(view, folds, options.seed)) {
    const Scores held_out =
        fit(view.take_rows(split.kept), options.child(fold++))->score(view.records.take_rows(split.held_out));
    for (std::size_t i = 0; i < split.held_out.size(); ++i)
      std::ranges::copy(held_out[i], scores[split.held_out[i]].begin());
  }
  return scores;
}

}  // namespace seqsweep
