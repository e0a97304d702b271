#pragma once

#include "experiment/job/job.hpp"
#include "experiment/manifest.hpp"
#include "experiment/pipeline.hpp"

namespace seqsweep {

/// A job with its data read, its splits drawn and every check made. Each rank holds a copy.
struct Experiment {
  struct Protocol {
    std::uint32_t evaluation = 0;
    Digest identity;  ///< Of the seed, the data and the splits.
    Tuning tuning;

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_fields(archive, evaluation, identity, tuning.positive, tuning.inner_folds, tuning.metric);
    }
  };

  /// Estimated core-seconds of one fit of a cell on a fold's training rows.
  struct CellCost {
    double member = 0;
    double members = 0;  ///< How many an ensemble or a preset has. Zero without one.

    [[nodiscard]] double whole() const { return member * std::max(members, 1.0); }
    void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, member, members); }
  };

  Job job;
  std::vector<Dataset> datasets;    ///< Beside the manifest's: the job's, and then any with shuffled labels.
  Manifest manifest;                ///< Its pipelines are the job's, in the same order.
  std::vector<Protocol> protocols;  ///< Beside the manifest's.
  std::vector<std::vector<CellCost>> cell_costs;  ///< For each trial.
  std::vector<std::string> notes;                 ///< For the user, before the run starts.

  [[nodiscard]] Seed repeat_seed(std::size_t repeat) const { return Seed{job.seed}.child("repeat", repeat); }

  /// Covers all that a fit of `cell` under a protocol depends on, except the fold.
  [[nodiscard]] Digest fit_identity(std::size_t protocol, const Cell& cell) const;

  /// Drops the trials that `keep` refuses.
  void keep_trials(const std::function<bool(const Manifest::Trial&)>& keep);

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, job, datasets, manifest, protocols, cell_costs);
  }
};

Manifest::Data describe_data(const Dataset& data);

/// Throws InputError for anything wrong with the data, or with running the job on it.
Experiment prepare_experiment(Job job, const std::filesystem::path& data_folder);

}  // namespace seqsweep
