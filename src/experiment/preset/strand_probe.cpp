#include "experiment/preset/strand_probe.hpp"

#include "data/copy_records.hpp"
#include "experiment/job/pipeline_table.hpp"
#include "experiment/job/toml_input.hpp"
#include "experiment/pipeline.hpp"
#include "experiment/pipeline_models.hpp"
#include "experiment/preset/validation.hpp"
#include "methods/balance.hpp"

namespace seqsweep {

bool strands_tell_alike(const TrainingView& view, Seed seed) {
  // A paired test, at this many standard errors. The sample's size keeps a trifling difference from passing.
  constexpr double kSignificant = 2.5;
  TrainingView sample = thinned(view, 5000, seed.child("rows"));
  sample.records = copy_records(sample.records, all_indices(sample.size()));
  const std::string text =
      "name = 'probe'\nfeatures = { method = 'kmer', k = 4, allow_short = true }\nscale = 'standard'\n"
      "classifier = { method = 'logistic', c = 0.003, tol = 0.001 }";
  const Pipeline probe(resolve_pipeline(parse_toml(text, "the preset's probe")), {});

  double sum = 0;
  double squares = 0;
  for (const Split& split : validation_splits(sample, true, seed)) {
    const TrainingView both = with_other_strand(sample.take_rows(split.held_out));
    const Scores scores = probe.fit(sample.take_rows(split.kept), {seed})->score(both.records);
    for (std::size_t row = 0, rows = split.held_out.size(); row < rows; ++row) {
      const double lead = scores[row][both.labels[row]] - scores[rows + row][both.labels[row]];
      sum += lead;
      squares += lead * lead;
    }
  }
  return sum <= kSignificant * std::sqrt(squares);
}

}  // namespace seqsweep
