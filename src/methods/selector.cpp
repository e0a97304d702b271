#include "seqsweep/selector.hpp"

#include <algorithm>

#include "methods/solvers/linear_function.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/registry.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct ChosenColumns : Transform {
  std::string selector;
  Indices columns;
  std::vector<Findings::Curve> curves;

  [[nodiscard]] FeatureMatrix apply(const Records& records) const override {
    return records.features.take_columns(columns);
  }

  ColumnNames describe(const ColumnNames& input, Findings& findings) const override {
    findings.curves.insert(findings.curves.end(), curves.begin(), curves.end());
    Findings::Selected& selected = findings.selected.emplace_back();
    selected.selector = selector;
    for (const std::uint32_t column : columns) selected.features.push_back(input(column));
    return [names = selected.features](std::size_t column) { return names[column]; };
  }

  bool pull_back(LinearTerms& function) const override {
    spread_weights(columns, function);
    return true;
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Transform>(archive, *this, selector, columns, curves);
  }
};

}  // namespace

Selector::Selector(const Parameters& parameters)
    : Selector(parameters.text("method"), method_identity(kKind, parameters.table())) {}

FittedStep Selector::fit(const TrainingView& view, Seed seed) const {
  const auto selection = cached(digest_of("selected", identity_, view.fingerprint(), seed.value),
                                [&] { return select(view, seed); });
  auto chosen = std::make_shared<ChosenColumns>();
  chosen->selector = name_;
  chosen->columns = selection->columns;

  chosen->curves = selection->curves;
  const TrainingView output = view.with_features(chosen->apply(view.records));
  return {chosen, selection->rows.empty() ? output : output.take_rows(selection->rows)};
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(ChosenColumns, "columns")
