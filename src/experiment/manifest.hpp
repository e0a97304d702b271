#pragma once

#include <algorithm>
#include <boost/serialization/version.hpp>
#include <unordered_map>

#include "experiment/job/sweeps.hpp"
#include "seqsweep/indices.hpp"

namespace seqsweep {

/// What a job consists of, without the sequences: enough to make sense of its results.
/// Journals hold it serialized, so a change to any struct here needs a new class version.
struct Manifest {
  struct Data {
    std::string name;
    Digest checksum;
    std::vector<std::string> class_names;
    std::uint32_t positive = 0;
    std::vector<std::string> ids;
    Indices labels;
    std::uint32_t training_count = 0;  ///< Records before the test set. Zero in stores from 0.1.
    Indices lengths{};                 ///< For the controls. Empty for a table of numbers.
    std::vector<double> gc_shares{};
    std::int32_t shuffle_of = -1;  ///< For a permutation test: the data set whose labels these are.

    [[nodiscard]] bool is_shuffled() const { return shuffle_of >= 0; }

    void serialize(auto& archive, unsigned version) {
      serialize_fields(archive, name, checksum, class_names, positive, ids, labels);
      if (version >= 1) serialize_fields(archive, training_count, lengths, gc_shares, shuffle_of);
    }
  };

  /// One evaluation of one data set.
  struct Protocol {
    std::uint32_t data = 0;
    std::string evaluation;
    std::string scheme;
    std::string metric;
    Indices groups;                               ///< For each record.
    std::vector<std::vector<Indices>> test_rows;  ///< By repeat, then by fold.

    /// Whether metrics come from a repeat's predictions taken together, because its folds are too small.
    [[nodiscard]] bool is_pooled() const { return scheme == "jackknife"; }

    /// Whether there is one prediction for each record and no spread over folds to judge it by.
    [[nodiscard]] bool is_single_pass() const {
      return is_pooled() || scheme == "test_set" || (scheme == "holdout" && test_rows.size() == 1);
    }

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_fields(archive, data, evaluation, scheme, metric, groups, test_rows);
    }
  };

  struct Pipeline {
    std::string name;
    std::string fit_on;
    std::vector<Setting> factors;
    std::vector<std::string> cell_labels;
    std::vector<std::string> cell_definitions;
    std::vector<std::pair<std::string, double>> published;

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_fields(archive, name, fit_on, factors, cell_labels, cell_definitions, published);
    }
  };

  /// One pipeline under one protocol.
  struct Trial {
    std::uint32_t protocol = 0;
    std::uint32_t pipeline = 0;
    Digest identity;
    std::string skipped;  ///< Why the pipeline cannot run on the data, or nothing.

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_fields(archive, protocol, pipeline, identity, skipped);
    }
  };

  std::string job_text;
  std::string resolved_job;
  bool keeps_every_repeat = true;  ///< Per-record scores, or else those of the first repeat only.
  std::vector<Data> data;
  std::vector<Protocol> protocols;
  std::vector<Pipeline> pipelines;
  std::vector<Trial> trials;

  [[nodiscard]] bool is_optimistic(const Trial& trial) const {
    return pipelines[trial.pipeline].fit_on == "all";
  }
  [[nodiscard]] bool has_optimistic() const {
    return std::ranges::any_of(trials, [&](const Trial& trial) { return is_optimistic(trial); });
  }

  [[nodiscard]] const Protocol& protocol_of(const Trial& trial) const { return protocols[trial.protocol]; }
  [[nodiscard]] const Data& data_of(const Trial& trial) const { return data[protocol_of(trial).data]; }

  [[nodiscard]] bool keeps_scores(const Trial& trial, std::size_t repeat) const {
    return protocol_of(trial).is_pooled() ||
           ((keeps_every_repeat || repeat == 0) && !data_of(trial).is_shuffled());
  }

  /// The identity of a fold's result.
  [[nodiscard]] Digest fold_id(const Trial& trial, std::size_t repeat, std::size_t fold) const {
    return digest_of(trial.identity, repeat, fold, keeps_scores(trial, repeat));
  }

  /// Calls `visit(repeat, fold)` for each fold that the trial runs.
  void for_each_fold(const Trial& trial, auto visit) const {
    const auto& test_rows = protocol_of(trial).test_rows;
    for (std::uint32_t repeat = 0; trial.skipped.empty() && repeat < test_rows.size(); ++repeat) {
      for (std::uint32_t fold = 0; fold < test_rows[repeat].size(); ++fold) visit(repeat, fold);
    }
  }

  struct FoldPlace {
    std::uint32_t trial;
    std::uint32_t repeat;
    std::uint32_t fold;
  };

  /// Every fold by its identity. Of pipelines that are defined alike, the first has the place.
  [[nodiscard]] std::unordered_map<Digest, FoldPlace> fold_places() const {
    std::unordered_map<Digest, FoldPlace> places;
    for (std::uint32_t trial = 0; trial < trials.size(); ++trial) {
      for_each_fold(trials[trial], [&](std::uint32_t repeat, std::uint32_t fold) {
        places.try_emplace(fold_id(trials[trial], repeat, fold), FoldPlace{trial, repeat, fold});
      });
    }
    return places;
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, job_text, resolved_job, keeps_every_repeat, data, protocols, pipelines, trials);
  }
};

}  // namespace seqsweep

BOOST_CLASS_VERSION(seqsweep::Manifest::Data, 1)
