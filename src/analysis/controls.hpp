#pragma once

#include "store/results.hpp"

namespace seqsweep {

inline constexpr std::string_view kControlPrefix = "control:";

/// A baseline that sees one number of each record: Gaussian naive Bayes, with the classes' shares of all
/// training records as priors. It is fitted by taking a fold's records out of running sums, so that even the
/// jackknife costs one pass.
class Control {
 public:
  /// "majority", which sees nothing, and for sequences "gc" and "length".
  static std::vector<std::string> names_for(const Manifest::Data& data);

  Control(std::string_view name, const Manifest::Data& data, const Indices& groups);

  /// Fits on the training records that share no group with `test_rows`, and predicts those.
  [[nodiscard]] Prediction predict(IndexSpan test_rows) const;

 private:
  struct Sums {
    double count = 0;
    double total = 0;
    double squares = 0;

    void add(double value, double times) {
      count += times;
      total += times * value;
      squares += times * value * value;
    }
    [[nodiscard]] double mean() const { return total / count; }
    [[nodiscard]] double variance() const { return std::max(squares / count - mean() * mean(), 0.0); }
  };

  const Manifest::Data& data_;
  const Indices& groups_;
  std::vector<double> values_;
  Indices next_in_group_;  // Chains a group's training records from its first. Zero ends the chain.
  std::vector<Sums> sums_;
  double added_variance_;
};

/// The controls as pipelines on a store's own splits. They are so cheap that no store keeps them.
Results control_results(const Manifest& manifest);

}  // namespace seqsweep
