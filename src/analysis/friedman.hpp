#pragma once

#include <vector>

namespace seqsweep {

/// Friedman's test of several pipelines over several data sets, and Nemenyi's of each pair (Demsar 2006).
class Friedman {
 public:
  /// A row of scores for each data set. Higher is better.
  explicit Friedman(const std::vector<std::vector<double>>& scores);

  /// 1 is the best.
  [[nodiscard]] const std::vector<double>& mean_ranks() const { return mean_ranks_; }

  /// Kendall's W: how far the data sets agree on the order, from 0 to 1.
  [[nodiscard]] double concordance() const { return concordance_; }

  /// From the chi-squared distribution, corrected for ties.
  [[nodiscard]] double p() const;

  /// Of a difference in mean rank. It already allows for all pairs.
  [[nodiscard]] double nemenyi_p(double rank_difference) const;

  /// The least difference in mean rank that is significant.
  [[nodiscard]] double critical_difference() const;

 private:
  double data_sets_;
  double pipelines_;
  std::vector<double> mean_ranks_;
  double concordance_ = 0;
};

}  // namespace seqsweep
