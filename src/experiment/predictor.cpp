#include "experiment/predictor.hpp"

#include <algorithm>
#include <cmath>

#include "seqsweep/error.hpp"

namespace seqsweep {

Prediction Predictor::predict(const Records& records) const {
  Prediction prediction;
  try {
    prediction = model->predict(records);
  } catch (const InputError&) {
    const Indices odd = indices_where(
        records.size(), [&](std::size_t row) { return records.sequences[row].size() != length; });
    if (!had_one_length || odd.empty() || !tables.empty()) throw;
    throw InputError(
        "{} has {} bases, and the model was trained on records of {}. Cut it to that, or use `seqsweep "
        "scan`.",
        records.sequences.set().describe(records.sequences.rows()[odd.front()]),
        records.sequences[odd.front()].size(), length);
  }
  const std::vector<double>& scores = prediction.scores.values;
  const auto bad = std::ranges::find_if_not(scores, [](double score) { return std::isfinite(score); });
  if (bad == scores.end()) return prediction;
  const std::size_t row = static_cast<std::size_t>(bad - scores.begin()) / class_names.size();
  throw std::overflow_error(fmt::format("the score of {} is not a finite number",
                                        records.sequences.set().describe(records.sequences.rows()[row])));
}

}  // namespace seqsweep
