#pragma once

#include <filesystem>
#include <list>

#include "store/trial_scores.hpp"

namespace seqsweep {

/// One pipeline under one evaluation of one data set, with its scores.
struct ScoredTrial {
  const Results* results;
  const Manifest::Trial* entry;
  const Manifest::Data* data;
  const Manifest::Protocol* protocol;
  const Manifest::Pipeline* pipeline;
  std::string store;
  std::string name;  ///< The pipeline's, after its store's where another store has the same.
  TrialScores scores;
  bool is_control = false;
  std::vector<TrialScores> shuffled{};  ///< For each permutation of the labels.

  [[nodiscard]] bool is_optimistic() const { return pipeline->fit_on == "all"; }

  /// The name without the values of `each`.
  [[nodiscard]] std::string table_name() const;

  /// A metric in each finished fold, or pooled repeat. NaN where it failed.
  [[nodiscard]] std::vector<double> values(std::size_t metric) const;

  [[nodiscard]] PooledRepeat first_repeat() const { return pool_repeat(*results, *entry, 0); }

  /// Whether the two were tested on the same rows of the same data, in the repeats that both have.
  [[nodiscard]] bool has_splits_of(const ScoredTrial& other) const;

  /// The value of "data", "evaluation", "pipeline", "fit_on" or a key of `each`. Empty without that key.
  [[nodiscard]] std::string value_of(std::string_view key) const;

  /// "n/a", "failed" or "pending" when the trial has no figure to show, else nothing.
  [[nodiscard]] std::string obstacle() const;

  /// Nothing when the metric is one of a class that this data set lacks.
  [[nodiscard]] std::optional<std::size_t> find_metric(const std::string& metric) const;
};

/// The trials under one evaluation of one data set, which can be paired.
using Family = std::vector<const ScoredTrial*>;

/// The trials of one store or several.
class ScoredTrials {
 public:
  explicit ScoredTrials(bool with_controls = true) : with_controls_(with_controls) {}

  /// `results` must outlive this.
  void add(const Results& results, const std::string& store_name);
  void load(const std::filesystem::path& store, Detail detail = Detail::everything);

  [[nodiscard]] const std::vector<ScoredTrial>& trials() const { return trials_; }

  /// Without the trials that are n/a.
  [[nodiscard]] std::vector<Family> families() const;

  struct Store {
    std::string name;
    const Results* results;
  };

  [[nodiscard]] const std::vector<Store>& stores() const { return stores_; }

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
  void add_trial(ScoredTrial trial, std::size_t earlier);

  bool with_controls_;
  std::list<Results> owned_;
  std::vector<Store> stores_;
  std::vector<ScoredTrial> trials_;
  std::vector<std::string> store_caveats_;
};

}  // namespace seqsweep
