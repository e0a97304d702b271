#include "seqsweep/splitter.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "data/groups.hpp"
#include "seqsweep/error.hpp"

namespace seqsweep {
namespace {

/// Runs of `order`, which is filled with the rows sorted by group.
std::vector<IndexSpan> list_groups(IndexSpan groups, Indices& order) {
  order = all_indices(groups.size());
  if (!std::ranges::is_sorted(groups))
    std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return groups[row]; });
  std::vector<IndexSpan> runs;
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    while (end < order.size() && groups[order[end]] == groups[order[begin]]) ++end;
    runs.push_back(IndexSpan(order).subspan(begin, end - begin));
  }
  return runs;
}

Split split_off(Indices held_out, std::size_t rows) {
  std::vector<std::uint8_t> is_held_out(rows);
  for (const std::uint32_t row : held_out) is_held_out[row] = 1;
  return {indices_where(rows, [&](std::size_t row) { return is_held_out[row] == 0; }), std::move(held_out)};
}

}  // namespace

std::vector<Indices> deal_rows(IndexSpan labels, IndexSpan groups, std::span<const double> shares,
                               Seed seed) {
  Indices order;
  std::vector<IndexSpan> runs = list_groups(groups, order);
  const std::size_t part_count = shares.size();
  if (runs.size() < part_count) {
    throw InputError(
        "{} records in {} groups cannot be split into {} parts. Use fewer folds or members, or a "
        "narrower 'group'.",
        labels.size(), runs.size(), part_count);
  }
  // Large groups go first, so that small ones can even out what they leave.
  Random(seed).shuffle(runs);
  if (runs.size() < labels.size()) std::ranges::stable_sort(runs, std::greater(), &IndexSpan::size);

  const std::size_t classes = std::ranges::max(labels) + 1;
  std::vector<double> class_sizes(classes);
  for (const std::uint32_t label : labels) ++class_sizes[label];
  std::vector<double> held(part_count * classes);
  std::vector<std::size_t> sizes(part_count);
  Indices part_of(labels.size());
  std::size_t empty_parts = part_count;
  const double most_rows_a_share =
      (runs.front().size() >= kLargeGroup ? 1.05 : std::numeric_limits<double>::infinity()) *
      static_cast<double>(labels.size()) / std::accumulate(shares.begin(), shares.end(), 0.0);
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const IndexSpan group = runs[index];
    const bool must_fill = runs.size() - index == empty_parts;
    std::uint32_t best = 0;
    std::pair<double, double> least_load{std::numeric_limits<double>::infinity(), 0};
    for (std::uint32_t part = 0; part < part_count; ++part) {
      if (must_fill && sizes[part] > 0) continue;
      const bool is_full = static_cast<double>(sizes[part]) >= most_rows_a_share * shares[part];
      if (is_full && held[part * classes + labels[group.front()]] > 0) continue;
      double load = 0;
      for (const std::uint32_t row : group)
        load += (held[part * classes + labels[row]] + 0.5) / class_sizes[labels[row]];
      const std::pair loads{load / shares[part], static_cast<double>(sizes[part]) / shares[part]};
      if (loads < least_load) std::tie(least_load, best) = std::pair(loads, part);
    }
    empty_parts -= sizes[best] == 0 ? 1 : 0;
    sizes[best] += group.size();
    for (const std::uint32_t row : group) {
      ++held[best * classes + labels[row]];
      part_of[row] = best;
    }
  }

  std::vector<Indices> parts(part_count);
  for (std::uint32_t row = 0; row < labels.size(); ++row) parts[part_of[row]].push_back(row);
  return parts;
}

std::vector<Split> fold_splits(const TrainingView& view, std::size_t count, Seed seed) {
  std::vector<Split> splits;
  for (Indices& part : deal_rows(view.labels, view.groups, std::vector(count, 1.0), seed)) {
    splits.push_back(split_off(std::move(part), view.size()));
  }
  return splits;
}

Split holdout_split(const TrainingView& view, double held_out_share, Seed seed) {
  std::vector<Indices> parts =
      deal_rows(view.labels, view.groups, std::array{1 - held_out_share, held_out_share}, seed);
  return {std::move(parts[0]), std::move(parts[1])};
}

}  // namespace seqsweep
