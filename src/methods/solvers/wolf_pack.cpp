#include "methods/solvers/wolf_pack.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace seqsweep {
namespace {

constexpr std::size_t kLeaders = 3;

/// Each map sends [0, 1] into itself.
double next_in_orbit(WolfPack::Schedule map, double x) {
  using std::numbers::pi;
  switch (map) {
    case WolfPack::Schedule::chebyshev:
      return (std::cos(4 * std::acos(2 * x - 1)) + 1) / 2;
    case WolfPack::Schedule::gauss:
      return x == 0 ? 0 : std::fmod(1 / x, 1);
    case WolfPack::Schedule::sinusoidal:
      return 2.3 * x * x * std::sin(pi * x);
    case WolfPack::Schedule::circle:
      return std::fmod(x + 0.2 - 0.5 / (2 * pi) * std::sin(2 * pi * x), 1);
    default:
      return 1;
  }
}

}  // namespace

WolfPack::WolfPack(const Settings& settings, std::size_t columns, Seed seed)
    : settings_(settings), random_(seed), wolves_(settings.wolves) {
  // The sinusoidal map dies out from a start outside this range, and Gauss's from a round number.
  chaos_ = 0.5 + 0.4 * random_.uniform();
  for (Wolf& wolf : wolves_) {
    wolf.position.resize(columns);
    for (float& coordinate : wolf.position) coordinate = static_cast<float>(random_.bits() & 1);
  }
}

Indices WolfPack::subset_at(const std::vector<float>& position) {
  return indices_where(position.size(), [&](std::size_t column) { return position[column] > 0.5F; });
}

std::vector<Indices> WolfPack::subsets() const {
  std::vector<Indices> subsets;
  subsets.reserve(wolves_.size());
  for (const Wolf& wolf : wolves_) subsets.push_back(subset_at(wolf.position));
  return subsets;
}

void WolfPack::step(std::span<const double> errors) {
  for (std::size_t i = 0; i < wolves_.size(); ++i) wolves_[i].error = errors[i];
  if (!settings_.remember_leaders) leaders_.clear();
  leaders_.insert(leaders_.end(), wolves_.begin(), wolves_.end());
  std::ranges::stable_sort(leaders_, {}, &Wolf::error);
  leaders_.resize(kLeaders);

  const auto reach = static_cast<float>(next_reach());
  for (Wolf& wolf : wolves_) move(wolf, reach);
  curve_.push_back(leaders_.front().error);
}

double WolfPack::next_reach() {
  chaos_ = next_in_orbit(settings_.schedule, chaos_);
  return chaos_ * 2 * (1 - static_cast<double>(curve_.size()) / static_cast<double>(settings_.iterations));
}

void WolfPack::move(Wolf& wolf, float reach) {
  for (std::size_t column = 0; column < wolf.position.size(); ++column) {
    float sum = 0;
    for (const Wolf& leader : leaders_) {
      const std::uint64_t bits = random_.bits();
      const float r1 = static_cast<float>(bits >> 40) * 0x1.0p-24F;
      const float r2 = static_cast<float>(bits & 0xffffff) * 0x1.0p-24F;
      const float lead = leader.position[column];
      sum += lead - (2 * reach * r1 - reach) * std::abs(2 * r2 * lead - wolf.position[column]);
    }
    const float mean = std::min(std::max(sum / kLeaders, 0.0F), 1.0F);
    wolf.position[column] = settings_.binarize ? static_cast<float>(mean > 0.5F) : mean;
  }
}

}  // namespace seqsweep
