#pragma once

#include <filesystem>
#include <list>

#include "store/trial_scores.hpp"

namespace seqsweep {

/// One pipeline under one evaluation of one data set, with its scores.
struct ScoredTrial {
  const Manifest::Data* data;
  const Manifest::Protocol* protocol;
  const Manifest::Pipeline* pipeline;
  std::string name;  ///< The pipeline's, after its store's where another store has the same.
  std::string skipped;
  TrialScores scores;

  /// The value of "data", "evaluation", "pipeline", "fit_on" or a key of `each`. Empty without that key.
  [[nodiscard]] std::string value_of(std::string_view key) const;

  /// "n/a", "failed" or "pending" when the trial has no figure to show, else nothing.
  [[nodiscard]] std::string obstacle() const;

  /// Nothing when the metric is one of a class that this data set lacks.
  [[nodiscard]] std::optional<std::size_t> find_metric(const std::string& metric) const;
};

/// The trials of one store or several.
class ScoredTrials {
 public:
  void add(const Results& results, const std::string& store_name);
  void load(const std::filesystem::path& store);

  [[nodiscard]] const std::vector<ScoredTrial>& trials() const { return trials_; }

  [[nodiscard]] bool has_optimistic() const;

  /// The keys of `each`, in order of first use.
  [[nodiscard]] std::vector<std::string> factor_keys() const;

  /// Throw InputError, with the nearest name.
  void require_key(const std::string& key) const;
  void require_metric(const std::string& metric) const;

  /// Keeps the trials that match KEY=VALUE, where the value may have wildcards.
  void keep_where(const std::string& condition);

  /// What makes the figures less than they seem: unfinished or failed folds, fitting on all records,
  /// mixed kernels.
  [[nodiscard]] std::vector<std::string> caveats() const;

 private:
  std::list<Manifest> manifests_;
  std::vector<ScoredTrial> trials_;
  std::vector<std::string> store_of_trial_;
  std::vector<std::string> store_caveats_;
};

}  // namespace seqsweep
