#include "data/reduction.hpp"

#include <algorithm>
#include <set>

#include "data/copy_records.hpp"
#include "data/groups.hpp"
#include "data/similarity.hpp"

namespace seqsweep {
namespace {

Indices distinct_training_rows(const Dataset& data) {
  const Indices copies = find_groups(data, "identical");
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
  return indices_where(data.training_count,
                       [&](std::size_t row) { return seen.emplace(copies[row], data.labels[row]).second; });
}

/// Returns whether any row went.
bool drop_matching(const Dataset& data, double identity, Indices& rows) {
  const SequenceSet& sequences = data.records.sequences.set();
  std::ranges::stable_sort(rows, std::greater(), [&](std::uint32_t row) { return sequences[row].size(); });
  std::vector<Indices> matches(data.size());
  find_matches(sequences, rows, {.identity = identity, .coverage = 0.9},
               {.is_wanted =
                    [&](std::uint32_t a, std::uint32_t b) {
                      return data.labels[a] == data.labels[b] && std::ranges::count(matches[b], a) == 0;
                    },
                .found = [&](std::uint32_t a, std::uint32_t b) { matches[b].push_back(a); }});
  std::vector<bool> is_kept(data.size());
  for (const std::uint32_t row : rows)
    is_kept[row] =
        std::ranges::none_of(matches[row], [&](std::uint32_t earlier) { return is_kept[earlier]; });
  return std::erase_if(rows, [&](std::uint32_t row) { return !is_kept[row]; }) > 0;
}

}  // namespace

Dataset without_redundancy(Dataset data, double identity) {
  Indices rows = distinct_training_rows(data);
  // One search does not list every pair of a large family, so it is repeated on what is left.
  while (drop_matching(data, identity, rows)) {
  }
  std::ranges::sort(rows);
  const std::size_t kept_count = rows.size();
  for (auto row = static_cast<std::uint32_t>(data.training_count); row < data.size(); ++row)
    rows.push_back(row);

  data.records = copy_records(data.records, rows);
  data.labels = take(data.labels, rows);
  data.training_count = kept_count;
  for (auto* column : {&data.given_groups, &data.given_folds}) {
    if (!column->empty()) *column = take(*column, rows);
  }
  return data;
}

}  // namespace seqsweep
