#include "data/groups.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <optional>
#include <unordered_map>

#include "base/text.hpp"
#include "data/other_strand.hpp"
#include "data/similarity.hpp"
#include "seqsweep/error.hpp"

namespace seqsweep {
namespace {

using DisjointSets = boost::disjoint_sets_with_storage<>;

/// Links the records for which `key_of` gives the same digest.
void link_equal(DisjointSets& sets, std::size_t records, auto key_of) {
  std::unordered_map<Digest, std::size_t> first_with;
  first_with.reserve(records);
  for (std::size_t record = 0; record < records; ++record) {
    const std::optional<Digest> key = key_of(record);
    if (key) sets.union_set(first_with.try_emplace(*key, record).first->second, record);
  }
}

void link_identical(DisjointSets& sets, const Dataset& data) {
  std::vector<std::uint8_t> other;
  std::vector<float> numbers(data.table_columns.size());
  link_equal(sets, data.size(), [&](std::size_t record) {
    if (!data.has_sequences()) {
      data.records.features.copy_row(record, numbers.data());
      return digest_of(numbers);
    }
    const Bases bases = data.records.sequences[record];
    other.clear();
    append_other_strand(bases, other);
    const bool is_lesser = std::ranges::lexicographical_compare(bases, other);
    return Digest().with_bytes(std::as_bytes(is_lesser ? bases : Bases(other)));
  });
}

/// `sets` must hold the identical records alone, since one of each stands for the rest.
void link_similar(DisjointSets& sets, const Dataset& data) {
  const Indices distinct =
      indices_where(data.size(), [&](std::size_t record) { return sets.find_set(record) == record; });
  find_matches(
      data.records.sequences.set(), distinct, {.identity = 0.9, .coverage = 0.5},
      {.is_wanted = [&](std::size_t a, std::size_t b) { return sets.find_set(a) != sets.find_set(b); },
       .found = [&](std::size_t a, std::size_t b) { sets.union_set(a, b); }});
}

void link_by_column(DisjointSets& sets, const Dataset& data) {
  if (data.given_groups.empty()) {
    throw InputError("group = \"column\" needs a table with a 'group' column, and data set '{}' has none.",
                     data.name);
  }
  link_equal(sets, data.size(), [&](std::size_t record) {
    const std::string& group = data.given_groups[record];
    return group.empty() ? std::nullopt : std::optional(digest_of(lower_case(group)));
  });
}

}  // namespace

Indices find_groups(const Dataset& data, std::span<const std::string> rules) {
  DisjointSets sets(data.size());
  const auto has = [&](std::string_view rule) { return std::ranges::count(rules, rule) > 0; };
  if (has("identical") || has("similar")) link_identical(sets, data);
  if (has("similar") && data.has_sequences()) link_similar(sets, data);
  if (has("column")) link_by_column(sets, data);
  Indices first_of_set(data.size(), static_cast<std::uint32_t>(data.size()));
  Indices groups(data.size());
  for (std::uint32_t record = 0; record < data.size(); ++record) {
    std::uint32_t& first = first_of_set[sets.find_set(std::size_t{record})];
    groups[record] = first = std::min(first, record);
  }
  return groups;
}

std::vector<Indices> rows_by_group(IndexSpan groups) {
  std::vector<Indices> members(groups.size());
  for (std::uint32_t row = 0; row < groups.size(); ++row) members[groups[row]].push_back(row);
  std::erase(members, Indices());
  return members;
}

GroupCounts count_groups(IndexSpan groups) {
  std::vector<std::size_t> sizes(groups.size());
  for (const std::uint32_t group : groups) ++sizes[group];
  GroupCounts counts;
  for (const std::size_t size : sizes) {
    if (size > 1) counts = {counts.groups + 1, counts.records + size, std::max(counts.largest, size)};
  }
  return counts;
}

}  // namespace seqsweep
