#pragma once

#include "methods/solvers/linear_function.hpp"
#include "methods/svm/class_pairs.hpp"
#include "methods/svm/pairwise_model.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {

/// A one-against-one SVM in the space of the features.
struct LinearMachine : PairwiseModel {
  std::vector<LinearFunction> pairs;

  [[nodiscard]] Scores margins(const Records& records) const override {
    return evaluate_all(pairs, records.features);
  }

  [[nodiscard]] std::optional<LinearForm> linear_form() const override {
    return LinearForm{as_terms(pairs), [this](const Scores& values) {
                        return Prediction::from(vote_by_margins(values, class_count));
                      }};
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, pairs, class_count);
  }
};

ModelPointer fit_linear_machine(const TrainingView& view, double c, double relative_gap);

}  // namespace seqsweep
