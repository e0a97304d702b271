// An augmented Lagrangian method. The hinge is smoothed around the current multipliers and the smooth
// problem takes Newton steps, in which only rows near the margin have curvature. A dozen steps do what
// takes coordinate descent some hundred passes, and their number hardly grows with the rows.

#include "methods/svm/linear_solver.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "methods/solvers/conjugate_gradient.hpp"
#include "numeric/blas.hpp"
#include "numeric/moments.hpp"
#include "numeric/simd/hinge_kernels.hpp"

namespace seqsweep {
namespace {

// Wider problems solve each Newton system by conjugate gradients instead of a factorization.
constexpr std::size_t kMostColumnsToFactor = 400;
constexpr std::size_t kMostSteps = 500;

// As shares of the mean cap. At the first penalty every row is curved, as in ridge regression.
// Past the last, rounding in the scores would swamp the multipliers.
constexpr float kFirstPenalty = 0.25F;
constexpr float kLastPenalty = 1024;

// Keeps the intercept's step finite when no row is curved.
constexpr double kInterceptDamping = 1e-3;

class Solver {
 public:
  Solver(const FeatureMatrix& features, std::span<const float> signed_caps)
      : features_(features),
        columns_(features.columns()),
        function_(columns_ + 1),
        gradient_(columns_ + 1),
        pull_(padded(columns_)) {
    const std::size_t size = round_up(features.rows(), kHingeBlock);
    for (auto* array :
         {&rows_.sign, &rows_.cap, &rows_.direction, &rows_.anchor, &rows_.multiplier, &rows_.change}) {
      array->resize(size);
    }
    rows_.shortfall.assign(size, 1);
    rows_.changed.resize(size + kHingeBlock);
    rows_.curved.resize(size + kHingeBlock);
    for (std::size_t row = 0; row < signed_caps.size(); ++row) {
      rows_.sign[row] = std::copysign(1.0F, signed_caps[row]);
      rows_.cap[row] = std::abs(signed_caps[row]);
    }
    mean_cap_ = std::reduce(rows_.cap.begin(), rows_.cap.end()) / static_cast<float>(signed_caps.size());
    rows_.penalty = kFirstPenalty * mean_cap_;
    if (features.storage() != Storage::sparse && columns_ <= kMostColumnsToFactor)
      hessian_.emplace(columns_ + 1);
  }

  LinearFunction solve(double relative_gap) && {
    move(0);
    bool stalled = false;
    for (std::size_t step = 0; step < kMostSteps; ++step) {
      // The gap has two parts: the smooth problem is not solved yet, and it is not the true problem yet.
      const double unsolved = weight_norm(gradient_) / 2 + std::abs(gradient_.back()) / 4;
      const double objective = weight_norm(function_) / 2 + totals_.loss;
      if (!std::isfinite(unsolved + objective))
        throw std::overflow_error("the SVM overflowed; scale the features");
      if (unsolved + totals_.slackness <= relative_gap * objective) break;
      if (stalled || unsolved < 3 * totals_.slackness) recentre();
      const std::vector<double> direction = newton_direction();
      const float length = search_along(direction);
      for (std::size_t i = 0; i <= columns_; ++i) function_[i] += length * direction[i];
      stalled = -length * dot(gradient_, direction) < 1e-9 * objective;
      move(length);
    }
    return std::move(function_);
  }

 private:
  [[nodiscard]] double weight_norm(const std::vector<double>& vector) const {
    return dot(std::span(vector).first(columns_), vector);
  }

  void move(float length) {
    totals_ = kernels_.move(rows_, length);
    add_rows(features_, totals_.changed, rows_.change.data(), pull_.data());
    for (std::size_t i = 0; i < columns_; ++i) gradient_[i] = function_[i] - pull_[i];
    gradient_.back() -= totals_.change;
  }

  void recentre() {
    rows_.anchor = rows_.multiplier;
    rows_.penalty = std::min(2 * rows_.penalty, kLastPenalty * mean_cap_);
    move(0);
  }

  std::vector<double> newton_direction() {
    const IndexSpan curved = totals_.curved;
    std::vector<double> downhill(columns_ + 1);
    std::ranges::transform(gradient_, downhill.begin(), std::negate());
    if (hessian_) {
      SquareMatrix& hessian = *hessian_;
      column_products(features_, curved, rows_.penalty, hessian);
      for (std::size_t i = 0; i < columns_; ++i) hessian(i, i) += 1;
      hessian(columns_, columns_) += kInterceptDamping * rows_.penalty;
      if (solve_positive_definite(hessian, downhill)) return downhill;
    }
    return iterate_direction(features_.take_rows(curved), std::move(downhill));
  }

  [[nodiscard]] std::vector<double> iterate_direction(const FeatureMatrix& curved,
                                                      std::vector<double> downhill) const {
    const Indices rows = all_indices(curved.rows());
    const double penalty = rows_.penalty;
    std::vector<float> scores(rows.size());
    std::vector<double> sums(padded(columns_));
    const auto times_hessian = [&](const std::vector<double>& vector, std::vector<double>& product) {
      evaluate(vector, curved, scores.data());
      std::ranges::fill(sums, 0.0);
      add_rows(curved, rows, scores.data(), sums.data());
      for (std::size_t i = 0; i < columns_; ++i) product[i] = vector[i] + penalty * sums[i];
      product.back() =
          penalty * std::accumulate(scores.begin(), scores.end(), kInterceptDamping * vector.back());
    };
    std::vector<double> diagonal(columns_ + 1, 1.0);
    diagonal.back() = penalty * (static_cast<double>(rows.size()) + kInterceptDamping);
    return conjugate_gradient(times_hessian, diagonal, std::move(downhill), 0.02, 500);
  }

  /// The slope along a line is piecewise linear. Newton's method finds its zero, within a bracket.
  float search_along(const std::vector<double>& direction) {
    evaluate(direction, features_, rows_.direction.data());
    const double first_slope = dot(gradient_, direction);
    const double weight_curvature = weight_norm(direction);
    double low = 0;
    double high = std::numeric_limits<double>::infinity();
    double length = 1;
    for (int trial = 0; trial < 40; ++trial) {
      const HingeSlope loss = kernels_.slope_at(rows_, static_cast<float>(length));
      const double slope = first_slope + length * weight_curvature - loss.descent;
      if (std::abs(slope) <= -0.1 * first_slope) return static_cast<float>(length);
      (slope > 0 ? high : low) = length;
      const double next = length - slope / (weight_curvature + loss.curvature);
      const double fallback = std::isfinite(high) ? (low + high) / 2 : 2 * length;
      length = next > low && next < high ? next : fallback;
    }
    return static_cast<float>(low);
  }

  const HingeKernels& kernels_ = hinge_kernels();
  const FeatureMatrix& features_;
  std::size_t columns_;
  LinearFunction function_;
  std::vector<double> gradient_;
  std::vector<double> pull_;  // The sum of sign * multiplier * row, which equals the weights at the optimum.
  HingeRows rows_;
  HingeTotals totals_;
  float mean_cap_;
  std::optional<SquareMatrix> hessian_;
};

}  // namespace

LinearFunction solve_linear_svm(const FeatureMatrix& features, std::span<const float> signed_caps,
                                double relative_gap) {
  std::vector<double> shifts;
  LinearFunction function = Solver(centred_if_far(features, shifts), signed_caps).solve(relative_gap);
  function.back() -= dot(shifts, function);
  return function;
}

}  // namespace seqsweep
