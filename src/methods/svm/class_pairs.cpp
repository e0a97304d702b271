#include "methods/svm/class_pairs.hpp"

#include <algorithm>

namespace seqsweep {

std::vector<ClassPair> class_pairs(const TrainingView& view, double c) {
  std::vector<ClassPair> pairs;
  for (std::uint32_t lower = 0; lower < view.class_count; ++lower) {
    for (std::uint32_t upper = lower + 1; upper < view.class_count; ++upper) {
      std::vector<float> sign_of(view.class_count);
      sign_of[lower] = static_cast<float>(-c);
      sign_of[upper] = static_cast<float>(c);
      const auto signed_cap = [&](std::size_t row) { return sign_of[view.labels[row]] * view.weights[row]; };
      ClassPair& pair = pairs.emplace_back();
      pair.rows = indices_where(view.size(), [&](std::size_t row) { return signed_cap(row) != 0; });
      pair.signed_caps.resize(pair.rows.size());
      std::ranges::transform(pair.rows, pair.signed_caps.begin(), signed_cap);
    }
  }
  return pairs;
}

}  // namespace seqsweep
