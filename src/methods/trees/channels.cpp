#include "methods/trees/channels.hpp"

#include <cmath>
#include <numeric>

namespace seqsweep {

Channels::Channels(const TreeTargets& targets, Criterion criterion, std::size_t least_rows)
    : targets_(targets),
      criterion_(criterion),
      scored_(is_regression() ? 2 : targets.class_count),
      least_rows_(static_cast<double>(least_rows)) {
  // Whole weights add up exactly, so they tell an empty side from another. Only ones count rows.
  const float largest = least_rows == 1 ? 1000 : 1;
  const auto misfits = std::ranges::count_if(
      targets.weights, [&](float weight) { return std::min(std::floor(weight), largest) != weight; });
  if (misfits > 0) ones_.assign(targets.weights.size(), 1);
}

Indices Channels::root_rows() const {
  Indices rows =
      indices_where(targets_.weights.size(), [&](std::size_t row) { return targets_.weights[row] > 0; });
  if (is_regression()) return rows;
  Indices starts(scored_ + 1);
  for (const std::uint32_t row : rows) ++starts[targets_.labels[row] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Indices by_class(rows.size());
  for (const std::uint32_t row : rows) by_class[starts[targets_.labels[row]]++] = row;
  return by_class;
}

void Channels::tabulate(IndexSpan rows, std::size_t row_count, std::vector<double>& table) const {
  table.assign(row_count * size(), 0);
  for (const std::size_t row : rows) add_row(row, &table[row * size()]);
}

void Channels::sum(IndexSpan rows, std::vector<double>& sums) const {
  sums.assign(size(), 0);
  for_each(rows, [&](std::size_t channel, IndexSpan run, const float* amounts) {
    sums[channel] = std::transform_reduce(run.begin(), run.end(), 0.0, std::plus(),
                                          [&](std::uint32_t row) { return double{amounts[row]}; });
  });
}

void Channels::append_leaf_values(const std::vector<double>& sums, std::vector<float>& values) const {
  if (is_regression()) return values.push_back(static_cast<float>(sums[0] / sums[1]));
  const auto weights = std::span(sums).first(scored_);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (const double weight : weights) values.push_back(static_cast<float>(weight / total));
}

}  // namespace seqsweep
