#include "methods/solvers/quasi_newton.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "numeric/products.hpp"

namespace seqsweep {
namespace {

using Vector = std::vector<double>;

constexpr std::size_t kMemory = 10;

void add_scaled(Vector& sum, double factor, const Vector& other) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * other[i];
}

class Minimizer {
 public:
  Minimizer(const Objective& objective, Vector start, const Vector& l1_weights)
      : objective_(objective), l1_(l1_weights) {
    here_ = evaluate(std::move(start));
  }

  /// False when it has converged, or when rounding allows no more progress.
  bool step(double tolerance) {
    const Vector slope = steepest_slope();
    if (std::ranges::all_of(slope, [&](double part) { return std::abs(part) <= tolerance; })) return false;
    const Vector direction = descent_direction(slope);
    double length = 1;
    for (int trial = 0; trial < 20; ++trial, length /= 2) {
      Place next = evaluate(moved(direction, length, slope));
      Change change{next.point, next.gradient, 0};
      add_scaled(change.move, -1, here_.point);
      if (!(next.value < here_.value + 1e-4 * std::min(dot(slope, change.move), 0.0))) continue;
      add_scaled(change.turn, -1, here_.gradient);
      change.curvature = dot(change.move, change.turn);
      if (change.curvature > 0) history_.push_back(std::move(change));
      if (history_.size() > kMemory) history_.pop_front();
      here_ = std::move(next);
      return true;
    }
    return false;
  }

  Vector point() && { return std::move(here_.point); }

 private:
  struct Place {
    Vector point;
    Vector gradient;
    double value = 0;
  };

  struct Change {
    Vector move;
    Vector turn;
    double curvature;
  };

  [[nodiscard]] Place evaluate(Vector point) const {
    Place place{std::move(point), {}, 0};
    place.gradient.resize(place.point.size());
    place.value = objective_(place.point, place.gradient);
    for (std::size_t i = 0; i < l1_.size(); ++i) place.value += l1_[i] * std::abs(place.point[i]);
    return place;
  }

  /// The subgradient of least length.
  [[nodiscard]] Vector steepest_slope() const {
    Vector slope = here_.gradient;
    for (std::size_t i = 0; i < l1_.size(); ++i) {
      slope[i] += here_.point[i] != 0 ? std::copysign(l1_[i], here_.point[i])
                                      : -std::clamp(slope[i], -l1_[i], l1_[i]);
    }
    return slope;
  }

  /// Variables that L1 holds at zero take no part, so the memory is read as if they were not there.
  [[nodiscard]] Vector descent_direction(const Vector& slope) const {
    const auto hold = [&](Vector& vector) {
      for (std::size_t i = 0; i < l1_.size(); ++i)
        vector[i] *= static_cast<double>(here_.point[i] != 0 || slope[i] != 0);
    };
    Vector direction(slope.size());
    add_scaled(direction, -1, slope);
    Vector shares(history_.size());
    for (std::size_t i = history_.size(); i-- > 0;) {
      shares[i] = dot(history_[i].move, direction) / history_[i].curvature;
      add_scaled(direction, -shares[i], history_[i].turn);
    }
    hold(direction);
    if (!history_.empty()) {
      Vector turn = history_.back().turn;
      hold(turn);
      const double norm = dot(turn, turn);
      for (double& part : direction) part *= norm > 0 ? history_.back().curvature / norm : 1;
    }
    for (std::size_t i = 0; i < history_.size(); ++i) {
      add_scaled(direction, shares[i] - dot(history_[i].turn, direction) / history_[i].curvature,
                 history_[i].move);
    }
    hold(direction);
    return direction;
  }

  /// A variable with an L1 term stops at zero rather than cross it, and leaves zero only downhill.
  [[nodiscard]] Vector moved(const Vector& direction, double length, const Vector& slope) const {
    Vector point = here_.point;
    add_scaled(point, length, direction);
    for (std::size_t i = 0; i < l1_.size(); ++i) {
      const double side = here_.point[i] != 0 ? here_.point[i] : -slope[i];
      if (l1_[i] > 0 && point[i] * side <= 0) point[i] = 0;
    }
    return point;
  }

  const Objective& objective_;
  const Vector& l1_;
  Place here_;
  std::deque<Change> history_;
};

}  // namespace

std::vector<double> minimize(const Objective& objective, std::vector<double> start,
                             const MinimizeOptions& options) {
  Minimizer minimizer(objective, std::move(start), options.l1_weights);
  for (std::size_t steps = 0; steps < options.most_steps && minimizer.step(options.tolerance);) ++steps;
  return std::move(minimizer).point();
}

}  // namespace seqsweep
