#include "seqsweep/serialization.hpp"
#include "seqsweep/step.hpp"

namespace seqsweep {
namespace {

struct Unchanged : Transform {
  [[nodiscard]] FeatureMatrix apply(const Records& records) const override { return records.features; }

  void serialize(auto& archive, unsigned /*version*/) { serialize_as<Transform>(archive, *this); }
};

class Table : public Step {
 public:
  explicit Table(const Parameters& parameters) : definition_(parameters.table()) {}

  [[nodiscard]] FittedStep fit(const TrainingView& view, Seed /*seed*/) const override {
    return {std::make_shared<Unchanged>(), view};
  }

  double plan(const Dataset& data, Shape& shape) const override {
    if (data.has_sequences())
      throw InputError("'table' needs a table of numbers, and this data set has sequences.");
    shape.columns = static_cast<double>(data.table_columns.size());
    return 0;
  }

  [[nodiscard]] bool needs_fitting() const override { return false; }

  void list_plain_encoders(std::vector<Value>& encoders) const override { encoders.push_back(definition_); }

 private:
  Value definition_;
};

}  // namespace

Method table_method() {
  return {
      .name = "table",
      .kind = "encoder",
      .summary = "The data set's own columns, when it is a table of numbers without sequences.",
      .make = construct<Table>,
  };
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(Unchanged, "unchanged")
