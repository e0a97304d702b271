#include "methods/balance.hpp"

#include <algorithm>

namespace seqsweep {

TrainingView with_balanced_weights(TrainingView view) {
  const std::vector<double> totals = view.class_weights();
  const auto present = std::ranges::count_if(totals, [](double total) { return total > 0; });
  const double fair_share = std::accumulate(totals.begin(), totals.end(), 0.0) / static_cast<double>(present);
  for (std::size_t row = 0; row < view.size(); ++row) {
    if (view.weights[row] > 0) view.weights[row] *= static_cast<float>(fair_share / totals[view.labels[row]]);
  }
  return view;
}

TrainingView with_named_weights(TrainingView view, const Value& factors) {
  std::vector<float> factor_of(view.class_count, 1);
  for (std::size_t i = 0; i < factors.keys.size(); ++i) {
    const std::string& name = factors.keys[i];
    const auto found = std::ranges::find(view.class_names, name);
    if (found == view.class_names.end())
      throw factors.error("there is no class '{}'. {}", name, suggest(name, view.class_names));
    factor_of[found - view.class_names.begin()] = static_cast<float>(factors.items[i].real);
  }
  for (std::size_t row = 0; row < view.size(); ++row) view.weights[row] *= factor_of[view.labels[row]];
  return view;
}

TrainingView undersampled(const TrainingView& view, Seed seed) {
  std::vector<Indices> classes = view.rows_by_class();
  std::erase_if(classes, [](const Indices& rows) { return rows.empty(); });
  const std::size_t smallest = std::ranges::min_element(classes, {}, &Indices::size)->size();
  Random random(seed);
  Indices kept;
  for (Indices& rows : classes) {
    random.shuffle(rows);
    std::copy_n(rows.begin(), smallest, std::back_inserter(kept));
  }
  std::ranges::sort(kept);
  return view.take_rows(kept);
}

}  // namespace seqsweep
