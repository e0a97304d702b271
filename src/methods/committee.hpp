#pragma once

#include "seqsweep/classifier.hpp"

namespace seqsweep {

/// The classifiers under a method's `estimators`.
class Committee {
 public:
  explicit Committee(const Parameters& parameters);

  static Parameter parameter();

  [[nodiscard]] const std::vector<ClassifierPointer>& members() const { return members_; }
  [[nodiscard]] double cost(const Shape& shape) const;
  [[nodiscard]] std::vector<ModelPointer> fit(const TrainingView& view, const FitOptions& options) const;

 private:
  std::vector<ClassifierPointer> members_;
};

/// Adds the members' findings, with curves named after their places: "estimators.1.loss".
void describe_members(const std::vector<ModelPointer>& members, const ColumnNames& input, Findings& findings);

}  // namespace seqsweep
