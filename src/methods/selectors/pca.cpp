#include "base/memory.hpp"
#include "methods/selectors/ranking_selector.hpp"
#include "methods/solvers/linear_function.hpp"
#include "numeric/moments.hpp"
#include "numeric/scatter.hpp"
#include "numeric/simd/row_kernels.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct Projection : Transform {
  std::vector<LinearFunction> components;

  [[nodiscard]] FeatureMatrix apply(const Records& records) const override {
    const FeatureMatrix& features = records.features;
    const std::size_t width = components.size();
    std::vector<float> loadings((features.columns() + 1) * width);  // The last row holds the offsets.
    for (std::size_t i = 0; i < loadings.size(); ++i)
      loadings[i] = static_cast<float>(components[i % width][i / width]);

    // A record's projection is the sum of the loadings of its values, which makes all components at once.
    FeatureData projected(Storage::reals, records.size(), width);
    std::vector<float> values(features.columns());
    const bool is_dense = features.is_dense();
    Indices filled = all_indices(values.size());
    for (std::size_t row = 0; row < records.size(); ++row) {
      std::size_t count = is_dense ? filled.size() : 0;
      if (is_dense) {
        features.copy_row(row, values.data());
      } else {
        features.for_each_nonzero(row, [&](std::size_t column, float value) {
          filled[count] = column;
          values[count++] = value;
        });
      }
      float* sums = projected.reals.data() + row * projected.stride;
      std::ranges::copy(std::span(loadings).last(width), sums);
      row_kernels().gather(loadings.data(), {IndexSpan(filled).first(count), width, width}, values.data(),
                           sums);
    }
    return FeatureMatrix(std::move(projected));
  }

  ColumnNames describe(const ColumnNames& /*input*/, Findings& /*findings*/) const override {
    return [](std::size_t column) { return fmt::format("pc{}", column + 1); };
  }

  void serialize(auto& archive, unsigned /*version*/) { serialize_as<Transform>(archive, *this, components); }
};

struct Analysis {
  std::vector<double> means;
  PrincipalAxes axes;

  static Analysis of(const FeatureMatrix& features, std::size_t most) {
    const Indices rows = all_indices(features.rows());
    const std::vector<float> ones(rows.size(), 1);
    std::vector<double> means = column_moments(features, rows, ones).means;
    Scatter scatter(rows.size(), means.size());
    scatter.add(features, rows, ones, means, 1);
    return {means, principal_axes(std::move(scatter).finish(std::vector(means.size(), 1.0)), most)};
  }

  [[nodiscard]] std::size_t bytes() const { return std::span(axes.directions.values).size_bytes(); }
};

class Pca : public Step {
 public:
  explicit Pca(const Parameters& parameters) : keep_(parameters.at("keep")) {}

  [[nodiscard]] FittedStep fit(const TrainingView& view, Seed /*seed*/) const override {
    // Counts that round up alike share one analysis.
    const std::size_t most =
        keep_.type == Value::Type::integer ? round_up(keep_.integer, 16) : view.features().columns();
    const auto analysis = cached(digest_of("pca", view.features().fingerprint(), most),
                                 [&] { return Analysis::of(view.features(), most); });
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
    require_memory(Scatter::bytes_for(shape.rows, shape.columns) + 4 * shape.rows * order, "'pca'");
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
      .version = 2,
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
