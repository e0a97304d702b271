#pragma once

#include "numeric/moments.hpp"
#include "seqsweep/records.hpp"

namespace seqsweep {

/// The columns' means and variances in each class that has rows.
struct ClassMoments {
  struct Class : ColumnMoments {
    double weight;
    double rows;
  };

  std::vector<Class> classes;
  double total_weight = 0;

  explicit ClassMoments(const TrainingView& view) {
    const std::vector<double> weights = view.class_weights();
    const std::vector<Indices> rows = view.rows_by_class();
    for (std::size_t label = 0; label < rows.size(); ++label) {
      if (weights[label] > 0)
        classes.push_back({column_moments(view.features(), rows[label], view.weights), weights[label],
                           static_cast<double>(rows[label].size())});
      total_weight += weights[label];
    }
  }

  [[nodiscard]] double sum(auto term) const {
    double total = 0;
    for (const Class& one : classes) total += term(one);
    return total;
  }

  /// Measured from the first class, so that it is exact for a constant column.
  [[nodiscard]] double mean(std::size_t column) const {
    const double first = classes.front().means[column];
    return first +
           sum([&](const Class& one) { return one.weight * (one.means[column] - first); }) / total_weight;
  }

  /// Weighted sums of squares.
  [[nodiscard]] double within(std::size_t column) const {
    return sum([&](const Class& one) { return one.weight * one.variances[column]; });
  }
  [[nodiscard]] double between(std::size_t column) const {
    return sum([&, centre = mean(column)](const Class& one) {
      return one.weight * (one.means[column] - centre) * (one.means[column] - centre);
    });
  }
};

}  // namespace seqsweep
