#pragma once

#include "experiment/preset/recipe.hpp"
#include "experiment/preset/survey.hpp"

namespace seqsweep {

/// Lists members, each cut down to the budget or else left out. Costs are core-seconds by fixed formulas.
class Cook {
 public:
  Cook(const Survey& survey, bool is_fast);

  void string_svm(std::string name, const std::string& kernel, std::vector<std::string> degrees);
  void rbf_svm(std::string name, const std::string& features);
  void logistic(std::string name, const std::string& features, double columns, bool scales);

  /// Each split draws `share` of the columns.
  void boosting(std::string name, const std::string& features, double columns, double share);
  void forest(std::string name, const std::string& features);

  /// `base_cost` is that of one epoch over one position of one record.
  void network(std::string name, const std::string& layers, double base_cost, double most_epochs,
               bool both_strands);

  std::vector<Recipe> finish() && { return std::move(recipes_); }

 private:
  [[nodiscard]] double outputs() const;
  void add_svm(Recipe recipe, const std::string& kernel);

  /// Only `auto` tunes, and only by folds. Otherwise each dial stays at its middle.
  void add(Recipe recipe);

  const Survey& survey_;
  bool is_fast_;
  bool is_folded_;
  double rows_;
  double budget_;  // For one member on one training set.
  double fits_;    // Of a member at one setting, in whole training sets.
  std::vector<Recipe> recipes_;
};

}  // namespace seqsweep
