#pragma once

#include "experiment/experiment.hpp"
#include "experiment/task.hpp"

namespace seqsweep {

/// The task whose result is a fold's FoldResult.
Task fold_task(const Experiment& experiment, std::uint32_t trial, std::uint32_t repeat, std::uint32_t fold);

/// Estimated core-seconds for one fold of a trial, with all the tasks that it yields.
double fold_cost(const Experiment& experiment, std::uint32_t trial);

/// A pure function of its arguments. Whatever a fit throws becomes a failed result.
Outcome run_task(const Experiment& experiment, const Task& task);

}  // namespace seqsweep
