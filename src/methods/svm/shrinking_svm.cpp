#include "methods/svm/shrinking_svm.hpp"

#include <algorithm>
#include <utility>

#include "methods/svm/linear_solver.hpp"
#include "numeric/blas.hpp"
#include "numeric/moments.hpp"
#include "numeric/simd/svm_kernels.hpp"

namespace seqsweep {
namespace {

constexpr float kTolerance = 1e-3F;
constexpr std::size_t kMostSteps = 10'000'000;

/// Starts afresh each time, for problems with far more rows than columns, or too many to keep their Gram
/// matrix.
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
  DualPath(const FeatureMatrix& features, std::span<const float> signed_caps, State& state)
      : state_(state), held_(all_indices(features.columns())), active_(held_) {
    // The free intercept makes centring harmless, and single precision needs it.
    FeatureData columns = transposed(features).stored_as(Storage::reals).data();
    for (std::size_t column = 0; column < columns.rows; ++column) {
      const std::span<float> values(&columns.reals[column * columns.stride], columns.columns);
      const double mean = total_of(values) / static_cast<double>(values.size());
      for (float& value : values) value = static_cast<float>(value - mean);
    }
    by_column_ = FeatureMatrix(std::move(columns));
    set_.reset(features.rows());
    for (std::size_t row = 0; row < set_.size; ++row) set_.set_row(row, 0, 0, signed_caps[row]);
    const State saved = std::exchange(state, {});
    if (!saved.coefficients.empty())
      std::tie(active_, set_.coefficient) = std::tie(saved.held, saved.coefficients);
    rebuild();
    for (const Indices& removed : saved.removals) remove(removed);
  }

  std::vector<double> weights(const Indices& columns) override {
    Indices removed;
    std::ranges::set_difference(active_, columns, std::back_inserter(removed));
    if (!removed.empty()) remove(removed);
    // Subtraction leaves rounding behind, in proportion to what there once was.
    if (4 * active_.size() < 3 * held_.size() || 8 * total_of(set_.diagonal) < trace_when_built_) rebuild();
    set_errors();
    // The second finds the rows that the first has brought near.
    optimize_near_margin(30 * kTolerance);
    optimize_near_margin(0.9F * kTolerance);
    svm_kernels().optimize(set_, kTolerance, kMostSteps);
    state_.coefficients = set_.coefficient;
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

  /// The rows that are off their bounds, and those nearest to leaving one.
  [[nodiscard]] Indices rows_near_margin() const {
    const auto is_free = [&](std::size_t row) {
      return set_.coefficient[row] > set_.lowest[row] && set_.coefficient[row] < set_.highest[row];
    };
    const Indices free = indices_where(set_.size, is_free);
    const std::size_t count = free.size() + free.size() / 2 + 64;
    if (free.empty() || 2 * count > set_.size) return {};
    const auto level =
        static_cast<float>(total_of(take(set_.error, free)) / static_cast<double>(free.size()));
    std::vector<std::pair<float, std::uint32_t>> slack(set_.size);
    for (std::uint32_t row = 0; row < set_.size; ++row) {
      const float side = set_.coefficient[row] < set_.highest[row] ? 1 : -1;
      slack[row] = {is_free(row) ? 0 : side * (set_.error[row] - level), row};
    }
    std::ranges::nth_element(slack, slack.begin() + static_cast<std::ptrdiff_t>(count));
    const auto limit = slack[count];
    Indices rows;
    for (const auto& entry : slack) {
      if (entry < limit) rows.push_back(entry.second);
    }
    std::ranges::sort(rows);
    return rows;
  }

  /// Nearly all steps move those rows alone, and cost far less in a set of their own.
  void optimize_near_margin(float tolerance) {
    const Indices rows = rows_near_margin();
    if (rows.empty()) return;
    near_.reset(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const float* source = &set_.gram[rows[i] * set_.stride];
      std::ranges::transform(rows, &near_.gram[i * near_.stride],
                             [source](std::size_t row) { return source[row]; });
      near_.set_row(i, set_.error[rows[i]], set_.coefficient[rows[i]],
                    set_.lowest[rows[i]] + set_.highest[rows[i]]);
    }
    svm_kernels().optimize(near_, tolerance, kMostSteps);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto change = static_cast<float>(near_.coefficient[i] -
                                             std::exchange(set_.coefficient[rows[i]], near_.coefficient[i]));
      const float* effect = &set_.gram[rows[i] * set_.stride];
      for (std::size_t row = 0; change != 0 && row < set_.size; ++row)
        set_.error[row] += change * effect[row];
    }
  }

  void add_to_gram(const FeatureMatrix& columns, float sign) {
    const FeatureData& data = columns.data();
    Aligned<float> signed_values = data.reals;
    for (float& value : signed_values) value *= sign;
    multiply_blocks({signed_values.data(), data.stride, true}, {data.reals.data(), data.stride}, set_.size,
                    set_.size, data.rows, 1, set_.gram.data(), set_.stride);
    for (std::size_t row = 0; row < set_.size; ++row) set_.diagonal[row] = set_.gram[row * set_.stride + row];
  }

  void remove(const Indices& columns) {
    std::erase_if(active_, [&](std::uint32_t column) { return std::ranges::binary_search(columns, column); });
    add_to_gram(by_column_.take_rows(places_of(columns)), -1);
    state_.removals.push_back(columns);
  }

  void rebuild() {
    by_column_ = by_column_.take_rows(places_of(active_));
    held_ = active_;
    state_ = {held_, {}, set_.coefficient};
    std::ranges::fill(set_.gram, 0.0F);
    add_to_gram(by_column_, 1);
    trace_when_built_ = total_of(set_.diagonal);
  }

  State& state_;
  FeatureMatrix by_column_;
  Indices held_;  // The columns that are its rows.
  Indices active_;
  WorkingSet set_;
  WorkingSet near_;
  double trace_when_built_ = 0;
};

}  // namespace

std::unique_ptr<ShrinkingSvm> make_shrinking_svm(const FeatureMatrix& features,
                                                 std::span<const float> signed_caps,
                                                 ShrinkingSvm::State& state) {
  const bool suits_dual = features.rows() <= 8000 && features.rows() <= 6 * features.columns() &&
                          features.rows() * features.columns() <= 100'000'000;
  if (suits_dual) return std::make_unique<DualPath>(features, signed_caps, state);
  return std::make_unique<PrimalPath>(features, signed_caps);
}

}  // namespace seqsweep
