#pragma once

#include "seqsweep/step.hpp"

namespace seqsweep {

/// Chooses some of the columns.
class Selector : public Step {
 public:
  static constexpr std::string_view kKind = "selector";

  struct Selection {
    Indices columns;  ///< Best first, where there is an order.
    Indices rows{};   ///< The rows to fit the following steps on. Empty means all.
    std::vector<Findings::Curve> curves{};

    [[nodiscard]] std::size_t bytes() const { return 4 * (columns.size() + rows.size()); }
  };

  explicit Selector(const Parameters& parameters);
  Selector(std::string name, const Digest& identity) : name_(std::move(name)), identity_(identity) {}

  [[nodiscard]] virtual Selection select(const TrainingView& view, Seed seed) const = 0;

  /// Pipelines and grid cells that differ only further on share one selection.
  [[nodiscard]] FittedStep fit(const TrainingView& view, Seed seed) const final;

 private:
  std::string name_;
  Digest identity_;
};

}  // namespace seqsweep
