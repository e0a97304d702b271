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
    if (input.storage() == Storage::bits && !keeps_zeros) return apply_to_bits(input);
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
        values[column] = scaled(values[column], column);
      }
    }
    return FeatureMatrix(std::move(output)).with_channels(input.channels());
  }

  /// A column has only two values.
  [[nodiscard]] FeatureMatrix apply_to_bits(const FeatureMatrix& input) const {
    std::vector<float> zeros(centres.size());
    std::vector<float> ones(centres.size());
    for (std::size_t column = 0; column < centres.size(); ++column) {
      zeros[column] = scaled(0, column);
      ones[column] = scaled(1, column);
    }
    FeatureData output(Storage::reals, input.rows(), input.columns());
    for (std::size_t row = 0; row < input.rows(); ++row) {
      float* values = output.reals.data() + row * output.stride;
      std::ranges::copy(zeros, values);
      input.for_each_nonzero(row,
                             [&](std::size_t column, float /*value*/) { values[column] = ones[column]; });
    }
    return FeatureMatrix(std::move(output)).with_channels(input.channels());
  }

  [[nodiscard]] float scaled(float value, std::size_t column) const {
    return static_cast<float>((value - centres[column]) * factors[column]);
  }

  bool pull_back(LinearTerms& function) const override {
    for (std::size_t column = 0; column < function.columns.size(); ++column) {
      function.columns[column] *= factors[column];
      if (!keeps_zeros) function.offset -= function.columns[column] * centres[column];
    }
    return true;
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
