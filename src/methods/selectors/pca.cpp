#include "base/memory.hpp"
#include "methods/selectors/ranking_selector.hpp"
#include "methods/solvers/linear_function.hpp"
#include "numeric/dense_algebra.hpp"
#include "numeric/moments.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct Projection : Transform {
  std::vector<LinearFunction> components;

  [[nodiscard]] FeatureMatrix apply(const Records& records) const override {
    FeatureData by_component(Storage::reals, components.size(), records.size());
    for (std::size_t i = 0; i < components.size(); ++i)
      evaluate(components[i], records.features, by_component.reals.data() + i * by_component.stride);
    return transposed(FeatureMatrix(std::move(by_component)));
  }

  ColumnNames describe(const ColumnNames& /*input*/, Findings& /*findings*/) const override {
    return [](std::size_t column) { return fmt::format("pc{}", column + 1); };
  }

  void serialize(auto& archive, unsigned /*version*/) { serialize_as<Transform>(archive, *this, components); }
};

struct Analysis {
  std::vector<double> means;
  PrincipalAxes axes;

  explicit Analysis(const FeatureMatrix& features)
      : means(column_moments(features, all_indices(features.rows()), std::vector<float>(features.rows(), 1))
                  .means),
        axes(principal_axes(centred(features))) {}

  [[nodiscard]] DenseMatrix centred(const FeatureMatrix& features) const {
    DenseMatrix z(features.rows(), features.columns());
    std::vector<float> values(z.columns);
    for (std::size_t row = 0; row < z.rows; ++row) {
      features.copy_row(row, values.data());
      std::ranges::transform(values, means, z[row], std::minus());
    }
    return z;
  }

  [[nodiscard]] std::size_t bytes() const { return std::span(axes.directions.values).size_bytes(); }
};

class Pca : public Step {
 public:
  explicit Pca(const Parameters& parameters) : keep_(parameters.at("keep")) {}

  [[nodiscard]] FittedStep fit(const TrainingView& view, Seed /*seed*/) const override {
    const auto analysis =
        cached(digest_of("pca", view.features().fingerprint()), [&] { return Analysis(view.features()); });
    const DenseMatrix& directions = analysis->axes.directions;
    auto projection = std::make_shared<Projection>();
    for (std::size_t i = 0, count = components(analysis->axes.variances); i < count; ++i) {
      LinearFunction& function =
          projection->components.emplace_back(directions[i], directions[i] + directions.columns);
      function.push_back(-dot(analysis->means, function));
    }
    return {projection, view.with_features(projection->apply(view.records))};
  }

  double plan(const Dataset& /*data*/, Shape& shape) const override {
    const double order = std::min(shape.rows, shape.columns);
    require_memory(24 * shape.rows * shape.columns, "'pca'");
    const double seconds = 1e-10 * order * (shape.rows * shape.columns + 3 * order * order);
    shape.columns = static_cast<double>(RankingSelector::kept(keep_, static_cast<std::size_t>(order)));
    shape.cell_cost = 1;
    return seconds;
  }

 private:
  [[nodiscard]] std::size_t components(const std::vector<double>& variances) const {
    if (keep_.type != Value::Type::real) return RankingSelector::kept(keep_, variances.size());
    double missing = keep_.real * std::accumulate(variances.begin(), variances.end(), 0.0);
    std::size_t count = 0;
    while (count < variances.size() && missing > 0) missing -= variances[count++];
    return count;
  }

  Value keep_;
};

}  // namespace

Method pca_method() {
  return {
      .name = "pca",
      .kind = "selector",
      .summary = "Replaces the columns by their principal components. Those without variance are left out.",
      .parameters = {Parameter::count_or_share(
                         "keep", "all",
                         "The number of components, or the share of the variance that they must explain.")
                         .or_words({"all"})},
      .make = construct<Pca>,
  };
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(Projection, "projection")
