#include "methods/scalers/scaler.hpp"

#include <algorithm>

#include "base/memory.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct Scaling : Transform {
  std::vector<double> centres;
  std::vector<double> factors;
  bool keeps_zeros = false;

  [[nodiscard]] FeatureMatrix apply(const Records& records) const override {
    const FeatureMatrix& input = records.features;
    FeatureData output(keeps_zeros ? Storage::sparse : Storage::reals, input.rows(), input.columns());
    for (std::size_t row = 0; row < input.rows(); ++row) {
      if (keeps_zeros) {
        input.for_each_nonzero(row, [&](std::size_t column, float value) {
          output.put(row, column, static_cast<float>(value * factors[column]));
        });
        continue;
      }
      float* values = output.reals.data() + row * output.stride;
      input.copy_row(row, values);
      for (std::size_t column = 0; column < centres.size(); ++column) {
        values[column] = static_cast<float>((values[column] - centres[column]) * factors[column]);
      }
    }
    return FeatureMatrix(std::move(output)).with_channels(input.channels());
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Transform>(archive, *this, centres, factors, keeps_zeros);
  }
};

}  // namespace

FittedStep Scaler::fit(const TrainingView& view, Seed /*seed*/) const {
  Scale scale = measure(view.features());
  auto scaling = std::make_shared<Scaling>();
  scaling->keeps_zeros = view.features().storage() == Storage::sparse;
  scaling->centres = std::move(scale.centres);
  for (const double spread : scale.spreads) scaling->factors.push_back(spread > 0 ? 1 / spread : 1);
  return {scaling, view.with_features(scaling->apply(view.records))};
}

double Scaler::plan(const Dataset& /*data*/, Shape& shape) const {
  if (shape.cell_cost == Shape::kBitCost) shape.cell_cost = 1;
  require_memory(4 * shape.cells(), "scaling");
  return 2e-9 * shape.cells();
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(Scaling, "scaling")
