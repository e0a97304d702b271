#include "methods/committee.hpp"

#include "seqsweep/registry.hpp"

namespace seqsweep {

Committee::Committee(const Parameters& parameters) {
  for (const Value& member : parameters.at("estimators").items) members_.push_back(make<Classifier>(member));
}

Parameter Committee::parameter() {
  return Parameter::part("estimators", "classifier", {}, "The members, by name or as tables.").list();
}

double Committee::cost(const Shape& shape) const {
  double seconds = 0;
  for (const ClassifierPointer& member : members_) seconds += member->cost(shape);
  return seconds;
}

std::vector<ModelPointer> Committee::fit(const TrainingView& view, const FitOptions& options) const {
  std::vector<ModelPointer> models(members_.size());
  for (std::size_t i = 0; i < models.size(); ++i) models[i] = members_[i]->fit(view, options.child(i));
  return models;
}

void describe_members(const std::vector<ModelPointer>& members, const ColumnNames& input,
                      Findings& findings) {
  for (std::size_t i = 0; i < members.size(); ++i) {
    const std::size_t known = findings.curves.size();
    members[i]->describe(input, findings);
    for (Findings::Curve& curve : std::span(findings.curves).subspan(known))
      curve.name = fmt::format("estimators.{}.{}", i, curve.name);
  }
}

}  // namespace seqsweep
