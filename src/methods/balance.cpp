#include "methods/balance.hpp"

#include <algorithm>

namespace seqsweep {
namespace {

TrainingView capped(const TrainingView& view, std::size_t most_of_a_class, Seed seed) {
  Random random(seed);
  Indices kept;
  for (Indices& rows : view.rows_by_class()) {
    random.shuffle(rows);
    std::copy_n(rows.begin(), std::min(rows.size(), most_of_a_class), std::back_inserter(kept));
  }
  std::ranges::sort(kept);
  return view.take_rows(kept);
}

/// Of the classes that have rows, ascending.
std::vector<std::size_t> class_sizes(const TrainingView& view) {
  std::vector<std::size_t> sizes(view.class_count);
  for (const std::uint32_t label : view.labels) ++sizes[label];
  std::erase(sizes, 0);
  std::ranges::sort(sizes);
  return sizes;
}

}  // namespace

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
  return capped(view, class_sizes(view).front(), seed);
}

TrainingView thinned(const TrainingView& view, std::size_t most_rows, Seed seed) {
  const std::vector<std::size_t> sizes = class_sizes(view);
  for (std::size_t whole = 0; whole < sizes.size(); most_rows -= sizes[whole++]) {
    const std::size_t fair_share = most_rows / (sizes.size() - whole);
    if (sizes[whole] > fair_share) return capped(view, fair_share, seed);
  }
  return view;
}

}  // namespace seqsweep
