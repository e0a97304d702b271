#pragma once

#include "numeric/kernel_function.hpp"
#include "seqsweep/model.hpp"
#include "seqsweep/value.hpp"

namespace seqsweep {

/// A one-against-one SVM, solved in its dual. With the linear kernel the result is a LinearMachine.
ModelPointer fit_kernel_machine(const TrainingView& view, const KernelFunction& kernel, double c,
                                double tolerance);

/// The same on the sequences themselves, under a resolved string kernel.
ModelPointer fit_string_machine(const TrainingView& view, const Value& kernel, double c, double tolerance);

}  // namespace seqsweep
