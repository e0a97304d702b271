#pragma once

#include "experiment/experiment.hpp"
#include "experiment/predictor.hpp"
#include "experiment/task.hpp"

namespace seqsweep {

/// Cuts a job down to one pipeline and one data set, which may go unnamed where there is only one.
/// Of the evaluations it keeps the first that applies to them, for its groups, inner folds and metric.
void narrow_job(Job& job, const std::string& pipeline, const std::string& data);

/// An experiment of one fold that fits on all of a narrowed job's training records, and tests none.
Experiment prepare_training(Job job, const std::filesystem::path& data_folder);

/// What a task that train() hands out gives.
Bytes run_training_task(const Experiment& experiment, const Task& task);

/// Runs the grid search, and then fits its winner, as a fold of `run` does.
Predictor train(const Experiment& experiment,
                const std::function<std::vector<Bytes>(const std::vector<Task>&)>& run_all);

}  // namespace seqsweep
