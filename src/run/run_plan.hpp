#pragma once

#include "experiment/experiment.hpp"
#include "experiment/task.hpp"
#include "run/shard.hpp"
#include "store/results.hpp"

namespace seqsweep {

/// Whether `--only` patterns pick a trial's pipeline. No pattern picks all.
bool is_picked(const Experiment& experiment, const Manifest::Trial& trial, std::span<const std::string> only);

/// Drops the trials that are neither picked nor already begun in the store, so that runs with different
/// `--only` add up to one store.
void narrow_experiment(Experiment& experiment, std::span<const std::string> only, const Results& earlier);

/// The shard's picked folds that have no result yet, each identity once.
std::vector<Task> pending_folds(const Experiment& experiment, std::span<const std::string> only,
                                const Shard& shard, const Results& results);

/// For schedule().
std::vector<double> fold_costs(const Experiment& experiment);

}  // namespace seqsweep
