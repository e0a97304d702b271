#pragma once

#include <span>
#include <vector>

#include "seqsweep/indices.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {

/// Grey wolf search over subsets of columns. The pack only moves; its caller judges the wolves, in any
/// order or place. All of its state serializes, so a search can stop after any step and go on.
class WolfPack {
 public:
  enum class Schedule : std::uint8_t { linear, chebyshev, gauss, sinusoidal, circle };

  struct Settings {
    std::size_t wolves = 20;
    std::size_t iterations = 80;
    Schedule schedule = Schedule::linear;
    bool binarize = false;
    bool remember_leaders = true;

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_fields(archive, wolves, iterations, schedule, binarize, remember_leaders);
    }
  };

  WolfPack() = default;
  WolfPack(const Settings& settings, std::size_t columns, Seed seed);

  [[nodiscard]] bool is_finished() const { return curve_.size() == settings_.iterations; }

  /// The columns that each wolf now selects.
  [[nodiscard]] std::vector<Indices> subsets() const;

  /// Takes the error of each of subsets(), picks the leaders, and moves the pack.
  void step(std::span<const double> errors);

  [[nodiscard]] Indices alpha_subset() const { return subset_at(leaders_.front().position); }

  /// Alpha's error after each step.
  [[nodiscard]] const std::vector<double>& curve() const { return curve_; }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, settings_, random_, chaos_, wolves_, leaders_, curve_);
  }

 private:
  struct Wolf {
    std::vector<float> position;
    double error = 0;

    void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, position, error); }
  };

  static Indices subset_at(const std::vector<float>& position);

  /// The papers' `a`: how far from the leaders a wolf may land.
  double next_reach();
  void move(Wolf& wolf, float reach);

  Settings settings_;
  Random random_{Seed{}};
  double chaos_ = 0;
  std::vector<Wolf> wolves_;
  std::vector<Wolf> leaders_;
  std::vector<double> curve_;
};

}  // namespace seqsweep
