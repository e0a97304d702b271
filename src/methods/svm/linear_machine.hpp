#pragma once

#include "methods/solvers/linear_function.hpp"
#include "methods/svm/class_pairs.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {

/// A one-against-one SVM in the space of the features.
struct LinearMachine : Model {
  std::vector<LinearFunction> pairs;
  std::size_t class_count = 0;

  [[nodiscard]] Scores score(const Records& records) const override {
    return vote_by_margins(evaluate_all(pairs, records.features), class_count);
  }

  [[nodiscard]] std::optional<LinearForm> linear_form() const override {
    return LinearForm{as_terms(pairs), [this](const Scores& margins) {
                        return Prediction::from(vote_by_margins(margins, class_count));
                      }};
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, pairs, class_count);
  }
};

ModelPointer fit_linear_machine(const TrainingView& view, double c, double relative_gap);

}  // namespace seqsweep
