#include <cmath>

#include "methods/scalers/scaler.hpp"
#include "numeric/moments.hpp"

namespace seqsweep {
namespace {

struct StandardScaler : Scaler {
  explicit StandardScaler(const Parameters& /*parameters*/) {}

  [[nodiscard]] Scale measure(const FeatureMatrix& features) const override {
    ColumnMoments moments =
        column_moments(features, all_indices(features.rows()), std::vector<float>(features.rows(), 1));
    for (double& variance : moments.variances) variance = std::sqrt(variance);
    return {std::move(moments.means), std::move(moments.variances)};
  }
};

}  // namespace

Method standard_method() {
  return {
      .name = "standard",
      .kind = "scaler",
      .summary = "Mean 0 and variance 1 over the training rows. Sparse features are divided but not shifted.",
      .make = construct<StandardScaler>,
  };
}

}  // namespace seqsweep
