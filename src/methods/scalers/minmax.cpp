#include <algorithm>

#include "methods/scalers/scaler.hpp"
#include "numeric/moments.hpp"

namespace seqsweep {
namespace {

struct MinMaxScaler : Scaler {
  explicit MinMaxScaler(const Parameters& /*parameters*/) {}

  [[nodiscard]] Scale measure(const FeatureMatrix& features) const override {
    const std::size_t columns = features.columns();
    std::vector<float> lowest(columns, std::numeric_limits<float>::infinity());
    std::vector<float> highest(columns, -std::numeric_limits<float>::infinity());
    const auto include = [&](std::size_t column, float value) {
      lowest[column] = std::min(lowest[column], value);
      highest[column] = std::max(highest[column], value);
    };
    if (features.storage() == Storage::sparse) {
      Indices filled(columns);
      for (std::size_t row = 0; row < features.rows(); ++row) {
        features.for_each_nonzero(row, [&](std::size_t column, float value) {
          include(column, value);
          ++filled[column];
        });
      }
      for (const std::size_t column :
           indices_where(columns, [&](std::size_t i) { return filled[i] < features.rows(); }))
        include(column, 0);
    } else if (features.storage() == Storage::bits) {
      const std::vector<float> ones(features.rows(), 1);
      const std::vector<double> means = column_moments(features, all_indices(ones.size()), ones).means;
      for (std::size_t column = 0; column < columns; ++column) {
        include(column, means[column] > 0 ? 1 : 0);
        include(column, means[column] < 1 ? 0 : 1);
      }
    } else {
      std::vector<float> values(columns);
      for (std::size_t row = 0; row < features.rows(); ++row) {
        features.copy_row(row, values.data());
        for (std::size_t column = 0; column < columns; ++column) include(column, values[column]);
      }
    }
    Scale scale{{lowest.begin(), lowest.end()}, {highest.begin(), highest.end()}};
    for (std::size_t column = 0; column < columns; ++column) scale.spreads[column] -= scale.centres[column];
    return scale;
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
