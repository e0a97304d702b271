// Decomposition: the rows that most violate optimality form a working set, small enough for its kernel
// matrix to stay in cache. It is optimized by itself, and only then do the rows that moved update all
// errors, in one streaming pass each.

#include "methods/svm/dual_solver.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "numeric/simd/svm_kernels.hpp"

namespace seqsweep {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr std::size_t kMostRounds = 100'000;
constexpr std::size_t kLargestSet = 3 * kSvmStrands;

class Solver {
 public:
  Solver(KernelRows rows, std::span<const float> signed_caps)
      : caps_(signed_caps),
        rows_(std::move(rows)),
        coefficients_(caps_.size()),
        errors_(round_up(caps_.size(), kSvmStrands)),
        bars_to_rise_(errors_.size(), kInfinity),
        bars_to_fall_(errors_.size(), kInfinity),
        is_chosen_(caps_.size()) {
    for (std::size_t row = 0; row < caps_.size(); ++row) {
      errors_[row] = caps_[row] > 0 ? -1 : 1;
      set_coefficient(row, 0);
    }
  }

  DualSolution solve(double tolerance) && {
    for (std::size_t round = 0;; ++round) {
      const double violation = find_violators();
      if (violation < tolerance) break;
      if (round == kMostRounds)
        throw std::runtime_error("the SVM did not converge; scale the features, or lower c");
      choose_working_set();
      if (!optimize_working_set(std::max(0.9 * tolerance, 0.1 * violation))) break;
    }
    const double intercept = find_intercept();
    return {std::move(coefficients_), intercept};
  }

 private:
  [[nodiscard]] double highest(std::size_t row) const { return std::max(caps_[row], 0.0F); }
  [[nodiscard]] double lowest(std::size_t row) const { return std::min(caps_[row], 0.0F); }
  [[nodiscard]] bool is_free(std::size_t row) const { return bars_to_rise_[row] + bars_to_fall_[row] == 0; }

  void set_coefficient(std::size_t row, double value) {
    coefficients_[row] = value;
    bars_to_rise_[row] = value < highest(row) ? 0 : kInfinity;
    bars_to_fall_[row] = value > lowest(row) ? 0 : kInfinity;
  }

  /// At the optimum no row that can rise has a lower error than a row that can fall. Returns the worst
  /// breach.
  double find_violators() {
    if (!std::isfinite(std::reduce(errors_.begin(), errors_.end())))
      throw std::overflow_error(
          "the SVM's kernel overflowed; scale the features, or normalize the string kernel");
    svm_kernels().best_of_strands(errors_, bars_to_rise_.data(), -1, rising_);
    svm_kernels().best_of_strands(errors_, bars_to_fall_.data(), 1, falling_);
    lowest_rising_ = -std::ranges::max(rising_.values);
    highest_falling_ = std::ranges::max(falling_.values);
    return highest_falling_ - lowest_rising_;
  }

  void choose(std::uint32_t row) {
    if (std::exchange(is_chosen_[row], 1) == 0) chosen_.push_back(row);
  }

  /// Each strand's worst violator on each side, which needs no sorting. Rows of the last set that are off
  /// their bounds join them, and keep the search from going back and forth.
  void choose_working_set() {
    const Indices previous = std::exchange(chosen_, {});
    for (const std::uint32_t row : previous) is_chosen_[row] = 0;
    for (std::size_t strand = 0; strand < kSvmStrands; ++strand) {
      if (-rising_.values[strand] < highest_falling_)
        choose(static_cast<std::uint32_t>(rising_.rows[strand]));
      if (falling_.values[strand] > lowest_rising_) choose(static_cast<std::uint32_t>(falling_.rows[strand]));
    }
    for (const std::uint32_t row : previous) {
      if (chosen_.size() < kLargestSet && is_free(row)) choose(row);
    }
  }

  /// False when nothing moved, which means that rounding allows no more progress.
  bool optimize_working_set(double tolerance) {
    set_.reset(chosen_.size());
    rows_.fill_block(chosen_, set_.gram.data(), set_.stride);
    for (std::size_t i = 0; i < set_.size; ++i) {
      const std::size_t row = chosen_[i];
      set_.set_row(i, errors_[row] - lowest_rising_, coefficients_[row], caps_[row]);
    }
    svm_kernels().optimize(set_, static_cast<float>(tolerance), 100 * set_.size);

    Indices moved;
    std::vector<float> changes;
    for (std::size_t i = 0; i < set_.size; ++i) {
      const double change = set_.coefficient[i] - coefficients_[chosen_[i]];
      if (change == 0) continue;
      set_coefficient(chosen_[i], set_.coefficient[i]);
      moved.push_back(chosen_[i]);
      changes.push_back(static_cast<float>(change));
    }
    rows_.add_rows(moved, changes, std::span(errors_).first(caps_.size()));
    return !moved.empty();
  }

  [[nodiscard]] double find_intercept() const {
    const Indices free = indices_where(caps_.size(), [&](std::size_t row) { return is_free(row); });
    if (free.empty()) return -(lowest_rising_ + highest_falling_) / 2;
    const std::vector<double> errors = take(errors_, free);
    return -std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(free.size());
  }

  std::span<const float> caps_;
  KernelRows rows_;
  std::vector<double> coefficients_;
  std::vector<double> errors_;
  std::vector<double> bars_to_rise_;  // Zero, or infinity at that bound.
  std::vector<double> bars_to_fall_;
  StrandBest rising_{};
  StrandBest falling_{};
  double lowest_rising_ = 0;
  double highest_falling_ = 0;
  Indices chosen_;
  std::vector<std::uint8_t> is_chosen_;

  WorkingSet set_;
};

}  // namespace

DualSolution solve_dual_svm(KernelRows rows, std::span<const float> signed_caps, double tolerance) {
  return Solver(std::move(rows), signed_caps).solve(tolerance);
}

}  // namespace seqsweep
