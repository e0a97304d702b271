#include "methods/used_columns_model.hpp"

#include "numeric/moments.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct UsedColumnsModel : Model {
  Indices columns;
  ModelPointer fitted;

  [[nodiscard]] Scores score(const Records& records) const override {
    return fitted->score(records.with_features(records.features.take_columns(columns)));
  }

  void describe(const ColumnNames& input, Findings& findings) const override {
    fitted->describe([&](std::size_t column) { return input(columns[column]); }, findings);
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, columns, fitted);
  }
};

}  // namespace

ModelPointer fit_on_used_columns(const TrainingView& view,
                                 const std::function<ModelPointer(const TrainingView&)>& fit) {
  if (view.features().storage() != Storage::sparse) return fit(view);
  auto model = std::make_shared<UsedColumnsModel>();
  model->columns = used_columns(view.features());
  model->fitted = fit(view.with_features(view.features().take_columns(model->columns)));
  return model;
}

Shape with_used_columns(Shape shape) {
  // A sparse value costs eight dense ones.
  if (shape.cell_cost < Shape::kBitCost)
    shape.columns = std::min(shape.columns, std::ceil(shape.cells() / 8));
  return shape;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(UsedColumnsModel, "used_columns")
