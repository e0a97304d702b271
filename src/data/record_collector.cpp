#include "data/record_collector.hpp"

#include <algorithm>
#include <utility>

#include "base/allocation.hpp"
#include "base/text.hpp"
#include "data/base_letters.hpp"
#include "data/unicode.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kBatchRecords = 1024;
constexpr std::size_t kBatchValues = 1 << 20;

void check_name(std::string_view what, std::string_view text, const Place& place,
                std::size_t longest = kLongestName) {
  if (text.size() > longest) throw place.error("the {} is longer than {} bytes; shorten it.", what, longest);
  if (!is_utf8(text)) throw place.error("the {} is not in UTF-8. Save the file as UTF-8.", what);
}

/// Equal for labels that a person would take for one class.
std::string loose_spelling(std::string_view label) {
  if (const auto number = parse_number(label)) return fmt::format("{}", *number);
  std::string spelling = lower_case(label);
  std::erase(spelling, ' ');
  return spelling;
}

bool class_comes_first(const std::string& a, const std::string& b) {
  const auto key = [](const std::string& name) {
    const auto number = parse_number(name);
    return std::tuple(!number, number.value_or(0), lower_case(name));
  };
  return key(a) < key(b);
}

}  // namespace

void RecordCollector::expect(std::size_t bases, std::size_t records) {
  if (options_.take_batch) return;
  const auto make_room = [](auto& items, std::size_t more) {
    if (items.size() + more <= items.capacity()) return;
    items.reserve(items.size() + std::max(more, items.size()));
    prefer_huge_pages(items.data(), items.capacity() * sizeof items[0]);
  };
  make_room(sequences_.bases, bases);
  make_room(sequences_.starts, records);
  make_room(sequences_.ids, records);
  make_room(data_.labels, records);
}

void RecordCollector::add_bases(std::string_view letters, std::string_view id, const Place& place) {
  if (!data_.has_sequences())
    throw place.error("this file has sequences, but an earlier one is a table of numbers.");
  if (sequences_.bases.size() - sequences_.starts.back() + letters.size() > options_.longest_record) {
    throw place.error("record '{}' has more than {} bases. Cut it into pieces, or use `seqsweep scan` on it.",
                      id, options_.longest_record);
  }
  append_bases(letters, id, place, sequences_.bases);
}

void RecordCollector::use_table_columns(const std::vector<std::string>& names, const Place& place) {
  if (size() > 0 && names != data_.table_columns) {
    throw place.error(
        "this table's columns differ from those of the data set's first file. Give both the same.");
  }
  for (const std::string& name : names) check_name("name of a column", name, place);
  data_.table_columns = names;
}

void RecordCollector::end_record(std::string_view id, std::string_view label, const Place& place) {
  check_name("id", id, place, options_.longest_id);
  if (data_.has_sequences() && sequences_.bases.size() == sequences_.starts.back()) {
    throw place.error("record '{}' has no sequence. Give it one, or remove it.", id);
  }
  if (needs_labels() && label.empty())
    throw place.error("record '{}' has no label. Give it one, or remove it.", id);
  if (size() == kMostRecords) throw place.error("a data set may have {} records at most.", kMostRecords);
  const bool repeats_label = !data_.labels.empty() && label == last_label_;
  data_.labels.push_back(repeats_label    ? data_.labels.back()
                         : needs_labels() ? class_index(label, place)
                                          : 0);
  if (!repeats_label) last_label_ = label;
  sequences_.end_record(std::string(id));
  if (!options_.take_batch) return;
  if (size() < kBatchRecords && sequences_.bases.size() + numbers_.size() < kBatchValues) return;
  options_.take_batch(take_records());
  data_.labels.clear();
}

Records RecordCollector::take_records() {
  SequenceSet next;
  next.records_before = sequences_.records_before + size();
  return {Sequences(std::exchange(sequences_, std::move(next))),
          FeatureMatrix::from_values(size(), data_.table_columns.size(), std::exchange(numbers_, {}))};
}

std::uint32_t RecordCollector::class_index(std::string_view label, const Place& place) {
  if (const auto found = classes_.find(label); found != classes_.end()) return found->second.index;
  check_name("label", label, place);
  if (const std::string usual = composed(label); usual != label) return class_index(usual, place);
  for (const auto& [name, known] : classes_) {
    if (loose_spelling(name) != loose_spelling(label)) continue;
    throw place.error(
        "label '{}' differs from '{}' ({}) only in how it is written. Write each class one way.", label, name,
        known.first_seen);
  }
  if (classes_.size() == kMostClasses) {
    throw place.error("there are more than {} different labels. Are they read from the right column or word?",
                      kMostClasses);
  }
  const auto index = static_cast<std::uint32_t>(classes_.size());
  classes_.emplace(label, Class{index, fmt::format("{}:{}", place.file, place.line)});
  return index;
}

void RecordCollector::set_last(std::vector<std::string>& column, std::string_view text) {
  column.resize(size());
  column.back() = text;
}

Dataset RecordCollector::finish() && {
  for (const auto& entry : classes_) data_.class_names.push_back(entry.first);
  std::ranges::sort(data_.class_names, class_comes_first);
  Indices sorted_index(classes_.size());
  for (std::uint32_t i = 0; i < classes_.size(); ++i)
    sorted_index[classes_.at(data_.class_names[i]).index] = i;
  if (needs_labels()) data_.labels = take(sorted_index, data_.labels);
  for (auto* column : {&data_.given_groups, &data_.given_folds}) {
    if (!column->empty()) column->resize(size());
  }
  data_.records = take_records();
  return std::move(data_);
}

}  // namespace seqsweep
