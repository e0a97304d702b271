#include "methods/svm/shrinking_svm.hpp"

#include <algorithm>

#include "methods/svm/linear_solver.hpp"
#include "numeric/blas.hpp"
#include "numeric/moments.hpp"
#include "numeric/simd/svm_kernels.hpp"

namespace seqsweep {
namespace {

/// Starts afresh each time, for problems with too many rows to keep their Gram matrix.
class PrimalPath : public ShrinkingSvm {
 public:
  PrimalPath(FeatureMatrix features, std::span<const float> signed_caps)
      : features_(std::move(features)), caps_(signed_caps.begin(), signed_caps.end()) {}

  std::vector<double> weights(const Indices& columns) override {
    LinearFunction function = solve_linear_svm(features_.take_columns(columns), caps_, 1e-4);
    function.pop_back();
    return function;
  }

 private:
  FeatureMatrix features_;
  std::vector<float> caps_;
};

/// Removing a column is a rank-one change of the Gram matrix, and the last solution is then nearly optimal.
class DualPath : public ShrinkingSvm {
 public:
  DualPath(const FeatureMatrix& features, std::span<const float> signed_caps)
      : held_(all_indices(features.columns())), active_(held_) {
    // The free intercept makes centring harmless, and single precision needs it.
    FeatureData columns = transposed(features).stored_as(Storage::reals).data();
    for (std::size_t column = 0; column < columns.rows; ++column) {
      const std::span<float> values(&columns.reals[column * columns.stride], columns.columns);
      const double mean = total_of(values) / static_cast<double>(values.size());
      for (float& value : values) value = static_cast<float>(value - mean);
    }
    by_column_ = FeatureMatrix(std::move(columns));
    set_.size = features.rows();
    set_.stride = padded(set_.size);
    set_.gram.resize(set_.size * set_.stride);
    set_.diagonal.resize(set_.stride);
    set_.error.resize(set_.stride);
    set_.coefficient.resize(set_.size);
    for (const float cap : signed_caps) {
      set_.lowest.push_back(std::min(cap, 0.0F));
      set_.highest.push_back(std::max(cap, 0.0F));
    }
    rebuild();
  }

  std::vector<double> weights(const Indices& columns) override {
    Indices removed;
    std::ranges::set_difference(active_, columns, std::back_inserter(removed));
    active_ = columns;
    if (!removed.empty()) add_to_gram(by_column_.take_rows(places_of(removed)), -1);
    // Subtraction leaves rounding behind, in proportion to what there once was.
    if (4 * active_.size() < 3 * held_.size() || 8 * total_of(set_.diagonal) < trace_when_built_) rebuild();
    set_errors();
    svm_kernels().optimize(set_, 1e-3F, 10'000'000);
    const std::vector<float> found = take(held_weights(), places_of(active_));
    return {found.begin(), found.end()};
  }

 private:
  [[nodiscard]] Indices places_of(const Indices& columns) const {
    Indices places(columns.size());
    std::ranges::transform(columns, places.begin(), [&](std::uint32_t column) {
      return std::ranges::lower_bound(held_, column) - held_.begin();
    });
    return places;
  }

  [[nodiscard]] std::vector<float> held_weights() const {
    std::vector<float> weights(held_.size());
    multiply(by_column_, set_.coefficient, 0, weights.data());
    return weights;
  }

  void set_errors() {
    std::vector<double> scores(set_.stride);
    add_rows(by_column_, places_of(active_), held_weights().data(), scores.data());
    for (std::size_t row = 0; row < set_.size; ++row)
      set_.error[row] = static_cast<float>(scores[row] - (set_.highest[row] > 0 ? 1 : -1));
  }

  void add_to_gram(const FeatureMatrix& columns, float sign) {
    const FeatureData& data = columns.data();
    Aligned<float> signed_values = data.reals;
    for (float& value : signed_values) value *= sign;
    multiply_blocks({signed_values.data(), data.stride, true}, {data.reals.data(), data.stride}, set_.size,
                    set_.size, data.rows, 1, set_.gram.data(), set_.stride);
    for (std::size_t row = 0; row < set_.size; ++row) set_.diagonal[row] = set_.gram[row * set_.stride + row];
  }

  void rebuild() {
    by_column_ = by_column_.take_rows(places_of(active_));
    held_ = active_;
    std::ranges::fill(set_.gram, 0.0F);
    add_to_gram(by_column_, 1);
    trace_when_built_ = total_of(set_.diagonal);
  }

  FeatureMatrix by_column_;
  Indices held_;  // The columns that are its rows.
  Indices active_;
  WorkingSet set_;
  double trace_when_built_ = 0;
};

}  // namespace

std::unique_ptr<ShrinkingSvm> make_shrinking_svm(const FeatureMatrix& features,
                                                 std::span<const float> signed_caps) {
  const bool suits_dual = features.rows() <= 8000 && features.rows() < 30 * features.columns() &&
                          features.rows() * features.columns() <= 100'000'000;
  if (suits_dual) return std::make_unique<DualPath>(features, signed_caps);
  return std::make_unique<PrimalPath>(features, signed_caps);
}

}  // namespace seqsweep
