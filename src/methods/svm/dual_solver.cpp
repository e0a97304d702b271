// Decomposition: the rows that most violate optimality form a working set, small enough for its kernel
// matrix to stay in cache. It is optimized by itself, and only then do the rows that moved update all
// errors, in one streaming pass each. No kernel rows are kept, so memory grows with the rows alone.

#include "methods/svm/dual_solver.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "numeric/kernel_rows.hpp"
#include "numeric/simd/dense_kernels.hpp"
#include "numeric/simd/svm_kernels.hpp"

namespace seqsweep {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr std::size_t kMostRounds = 100'000;
const double INNER=atof(getenv("INNER")?getenv("INNER"):"0.1"); const std::size_t SIDE=atoi(getenv("SIDE")?getenv("SIDE"):"64"), SETSIZE=atoi(getenv("SETSIZE")?getenv("SETSIZE"):"256");

class Solver {
 public:
  Solver(const FeatureMatrix& features, std::span<const float> signed_caps, const KernelFunction& kernel)
      : caps_(signed_caps), rows_(features, features, kernel), coefficients_(caps_.size()), errors_(caps_.size()), is_chosen_(caps_.size()) {
    for (std::size_t row = 0; row < caps_.size(); ++row) errors_[row] = caps_[row] > 0 ? -1 : 1;
  }

  DualSolution solve(double tolerance) && {
    for (std::size_t round = 0;; ++round) {
      const double violation = find_violators();
      if (std::isnan(violation) || std::isinf(dot_errors())) throw std::overflow_error("the SVM's kernel overflowed; scale the features");
      if (violation < tolerance) break;
      if (round == kMostRounds) throw std::runtime_error("the SVM did not converge; scale the features, or lower c");
      choose_working_set();
      if (!optimize_working_set(std::max(tolerance * 0.9, violation * INNER))) break;
    }
    const double intercept = find_intercept();
    return {std::move(coefficients_), intercept};
  }

 private:
  using Ranked = std::pair<float, std::uint32_t>;

  [[nodiscard]] double highest(std::size_t row) const { return std::max(caps_[row], 0.0F); }
  [[nodiscard]] double lowest(std::size_t row) const { return std::min(caps_[row], 0.0F); }
  [[nodiscard]] bool can_rise(std::size_t row) const { return coefficients_[row] < highest(row); }
  [[nodiscard]] bool can_fall(std::size_t row) const { return coefficients_[row] > lowest(row); }
  [[nodiscard]] double dot_errors() const { return std::reduce(errors_.begin(), errors_.end()); }

  /// At the optimum no row that can rise has a lower error than a row that can fall. Returns the worst breach.
  double find_violators() {
    lowest_rising_ = kInfinity;
    highest_falling_ = -kInfinity;
    for (std::size_t row = 0; row < caps_.size(); ++row) {
      lowest_rising_ = std::min(lowest_rising_, can_rise(row) ? errors_[row] : kInfinity);
      highest_falling_ = std::max(highest_falling_, can_fall(row) ? errors_[row] : -kInfinity);
    }
    return highest_falling_ - lowest_rising_;
  }

  void add_violators(bool rising, std::size_t count) {
    ranked_.clear();
    for (std::uint32_t row = 0; row < caps_.size(); ++row) {
      const double breach = rising ? highest_falling_ - errors_[row] : errors_[row] - lowest_rising_;
      if (breach > 0 && (rising ? can_rise(row) : can_fall(row)) && is_chosen_[row] == 0) ranked_.emplace_back(-breach, row);
    }
    const auto end = ranked_.begin() + static_cast<std::ptrdiff_t>(std::min(count, ranked_.size()));
    std::ranges::nth_element(ranked_, end);
    std::sort(ranked_.begin(), end);
    std::for_each(ranked_.begin(), end, [&](const Ranked& entry) { choose(entry.second); });
  }

  void choose(std::uint32_t row) {
    chosen_.push_back(row);
    is_chosen_[row] = 1;
  }

  /// The worst violators on each side, and rows of the last set that are off their bounds, which keeps
  /// the search from going back and forth.
  void choose_working_set() {
    const Indices previous = std::exchange(chosen_, {});
    for (const std::uint32_t row : previous) is_chosen_[row] = 0;
    add_violators(true, SIDE);
    add_violators(false, SIDE);
    for (const std::uint32_t row : previous) {
      if (chosen_.size() < SETSIZE && is_chosen_[row] == 0 && can_rise(row) && can_fall(row)) choose(row);
    }
  }

  /// False when nothing moved, which means that rounding allows no more progress.
  bool optimize_working_set(double tolerance) {
    set_.size = chosen_.size();
    set_.stride = round_up(set_.size, kPanelRows);
    set_.gram.assign(set_.size * set_.stride, 0);
    rows_.fill_block(chosen_, set_.gram.data(), set_.stride);
    set_.diagonal.assign(set_.stride, 0);
    set_.error.assign(set_.stride, 0);
    set_.coefficient = take(coefficients_, chosen_);
    set_.lowest.resize(set_.size);
    set_.highest.resize(set_.size);
    for (std::size_t i = 0; i < set_.size; ++i) {
      set_.diagonal[i] = set_.gram[i * set_.stride + i];
      set_.error[i] = static_cast<float>(errors_[chosen_[i]] - lowest_rising_);
      set_.lowest[i] = lowest(chosen_[i]);
      set_.highest[i] = highest(chosen_[i]);
    }
    svm_kernels().optimize(set_, static_cast<float>(tolerance), 100 * set_.size);

    Indices moved;
    std::vector<float> changes;
    for (std::size_t i = 0; i < set_.size; ++i) {
      const double change = set_.coefficient[i] - std::exchange(coefficients_[chosen_[i]], set_.coefficient[i]);
      if (change == 0) continue;
      moved.push_back(chosen_[i]);
      changes.push_back(static_cast<float>(change));
    }
    rows_.add_rows(moved, changes, errors_);
    return !moved.empty();
  }

  [[nodiscard]] double find_intercept() const {
    const Indices free = indices_where(caps_.size(), [&](std::size_t row) { return can_rise(row) && can_fall(row); });
    if (free.empty()) return -(lowest_rising_ + highest_falling_) / 2;
    const std::vector<double> errors = take(errors_, free);
    return -std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(free.size());
  }

  std::span<const float> caps_;
  KernelRows rows_;
  std::vector<double> coefficients_;
  std::vector<double> errors_;
  double lowest_rising_ = 0;
  double highest_falling_ = 0;
  Indices chosen_;
  std::vector<std::uint8_t> is_chosen_;
  std::vector<Ranked> ranked_;
  WorkingSet set_;
};

}  // namespace

DualSolution solve_dual_svm(const FeatureMatrix& features, std::span<const float> signed_caps, const KernelFunction& kernel, double tolerance) {
  return Solver(features, signed_caps, kernel).solve(tolerance);
}

}  // namespace seqsweep
