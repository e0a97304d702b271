#include "methods/trees/boosted_model.hpp"

#include <algorithm>

#include "methods/scores.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {

Scores BoostedModel::start_logits(const Records& records) const {
  constexpr double kLeast = std::numeric_limits<float>::epsilon();
  Scores logits = start->score(records);
  for (double& value : logits.values) value = std::log(std::clamp(value, kLeast, 1 - kLeast));
  return logits;
}

Scores BoostedModel::score(const Records& records) const {
  Scores logits = start_logits(records);
  for (const Round& round : rounds) {
    double* row = logits.values.data() + round.first_class;
    for (const std::uint32_t leaf : round.tree.find_leaves(records.features)) {
      std::ranges::transform(round.tree.values(leaf), std::span(row, round.tree.outputs), row, std::plus());
      row += logits.classes;
    }
  }
  softmax_rows(logits);
  return logits;
}

void BoostedModel::describe(const ColumnNames& input, Findings& findings) const {
  start->describe(input, findings);
  if (!losses.empty()) findings.curves.push_back({"boosting_loss", losses});
}

template <class Archive>
void BoostedModel::serialize(Archive& archive, unsigned /*version*/) {
  serialize_as<Model>(archive, *this, start, rounds, losses);
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(BoostedModel, "boosted")
