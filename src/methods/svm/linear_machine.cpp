#include "methods/svm/linear_machine.hpp"

#include "methods/svm/linear_solver.hpp"

namespace seqsweep {

ModelPointer fit_linear_machine(const TrainingView& view, double c, double relative_gap) {
  auto model = std::make_shared<LinearMachine>();
  model->class_count = view.class_count;
  for (const ClassPair& pair : class_pairs(view, c)) {
    model->pairs.push_back(solve_linear_svm(pair.features(view), pair.signed_caps, relative_gap));
  }
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(LinearMachine, "linear_svm")
