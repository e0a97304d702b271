#include <algorithm>

#include "methods/scalers/scaler.hpp"

namespace seqsweep {
namespace {

struct MinMaxScaler : Scaler {
  explicit MinMaxScaler(const Parameters& /*parameters*/) {}

  [[nodiscard]] Scale measure(const FeatureMatrix& features) const override {
    std::vector<double> lowest(features.columns(), std::numeric_limits<double>::infinity());
    std::vector<double> highest(features.columns(), -std::numeric_limits<double>::infinity());
    Indices filled(features.columns());
    const auto include = [&](std::size_t column, double value) {
      lowest[column] = std::min(lowest[column], value);
      highest[column] = std::max(highest[column], value);
      ++filled[column];
    };
    for (std::size_t row = 0; row < features.rows(); ++row) features.for_each_nonzero(row, include);
    for (std::size_t column = 0; column < features.columns(); ++column) {
      if (filled[column] < features.rows()) include(column, 0);
      highest[column] -= lowest[column];
    }
    return {std::move(lowest), std::move(highest)};
  }
};

}  // namespace

Method minmax_method() {
  return {
      .name = "minmax",
      .kind = "scaler",
      .summary = "From 0 to 1 over the training rows. Sparse features are divided but not shifted.",
      .make = construct<MinMaxScaler>,
  };
}

}  // namespace seqsweep
