#include <algorithm>

#include "data/base_letters.hpp"
#include "data/joined_table_reader.hpp"
#include "data/other_strand.hpp"
#include "data/table_layout.hpp"
#include "data/table_reader.hpp"

namespace seqsweep {
namespace {

std::string letters_of(auto&& bases) {
  std::string letters;
  for (const std::uint8_t base : bases) letters += kBaseLetters[base];
  return letters;
}

}  // namespace

FeatureMatrix JoinedTable::rows_for(const Sequences& sequences) const {
  Indices rows;
  for (const std::uint32_t record : sequences.rows()) {
    const Bases bases = sequences.set()[record];
    auto found = row_of_key.find(is_keyed_by_sequence ? letters_of(bases) : sequences.set().ids[record]);
    if (found == row_of_key.end() && is_keyed_by_sequence)
      found = row_of_key.find(letters_of(other_strand(bases)));
    if (found == row_of_key.end()) {
      throw InputError("'{}' has no row for {} in its column '{}'. Add one, or remove the record.", file,
                       sequences.set().describe(record), key);
    }
    rows.push_back(found->second);
  }
  return values.take_rows(rows);
}

const JoinedTable* find_table(const JoinedTables& tables, std::string_view file, std::string_view key) {
  const auto found = std::ranges::find_if(
      tables, [&](const auto& table) { return table->file == file && table->key == key; });
  return found == tables.end() ? nullptr : found->get();
}

JoinedTable read_joined_table(const std::filesystem::path& path, std::string file, std::string key,
                              const std::vector<std::string>& columns) {
  JoinedTable table;
  table.file = std::move(file);
  table.key = std::move(key);
  table.is_keyed_by_sequence = is_usual_name("sequence", table.key);
  TextStream text(path);
  RecordCollector collector(
      {.needs_labels = false, .longest_id = table.is_keyed_by_sequence ? kLongestRecord : kLongestName});
  read_table(text,
             {.columns = Value::table({{"id", table.key}}),
              .anchor = "id",
              .wants_numbers = true,
              .numbers = columns},
             collector);
  Dataset read = std::move(collector).finish();
  table.columns = std::move(read.table_columns);
  table.values = read.records.features;
  std::vector<float> first(table.columns.size());
  std::vector<float> again(first.size());
  for (std::uint32_t row = 0; row < read.size(); ++row) {
    const std::string& id = read.records.sequences.set().ids[row];
    std::vector<std::uint8_t> bases;
    if (table.is_keyed_by_sequence) append_bases(id, fmt::format("in row {}", row + 1), {text.name()}, bases);
    const auto [known, is_new] =
        table.row_of_key.try_emplace(table.is_keyed_by_sequence ? letters_of(bases) : id, row);
    if (is_new) continue;
    table.values.copy_row(known->second, first.data());
    table.values.copy_row(row, again.data());
    if (first != again) {
      throw InputError("{}: rows {} and {} have the same '{}', '{}', and different numbers. Keep one.",
                       text.name(), known->second + 1, row + 1, table.key, id.substr(0, 60));
    }
  }
  return table;
}

void join_table(JoinedTable& table, const Sequences& sequences) {
  table.joined = table.rows_for(sequences).fingerprint();
  if (table.is_keyed_by_sequence) return;
  // Where ids repeat, they are often the labels, and the table's rows would give those away.
  const SequenceSet& set = sequences.set();
  std::map<std::string_view, std::size_t> first_with_id;
  for (std::size_t record = 0; record < set.size(); ++record) {
    const std::size_t first = first_with_id.try_emplace(set.ids[record], record).first->second;
    if (std::ranges::equal(set[first], set[record])) continue;
    throw InputError(
        "{} and {} have one id and different sequences, so '{}' cannot tell them apart. Rename one, or join "
        "by "
        "key = \"sequence\".",
        set.describe(first), set.describe(record), table.file);
  }
}

}  // namespace seqsweep
