#include "data/record_collector.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "data/unicode.hpp"

namespace seqsweep {
namespace {

constexpr std::uint8_t kNotABase = 128;
constexpr std::size_t kBatchRecords = 1024;
constexpr std::size_t kBatchValues = 1 << 20;

constexpr auto kBaseOfLetter = [] {
  std::array<std::uint8_t, 256> bases{};
  bases.fill(kNotABase);
  for (std::size_t base = 0; base < kBaseLetters.size(); ++base) {
    const auto letter = static_cast<unsigned char>(kBaseLetters[base]);
    bases[letter] = bases[letter - 'A' + 'a'] = static_cast<std::uint8_t>(base);
  }
  bases['U'] = bases['u'] = bases['T'];
  return bases;
}();

/// False unless all are A, C, G or T, in either case. It has no table, so that the compiler uses vectors.
bool translate_plain(std::string_view letters, std::uint8_t* __restrict bases) {
  constexpr std::size_t kRun = 16;
  if (letters.size() < kRun) return false;
  std::array<std::uint8_t, kRun> misses{};
  for (std::size_t end = kRun; end < letters.size() + kRun; end += kRun) {
    const std::size_t first = std::min(end, letters.size()) - kRun;
#pragma GCC unroll 1
    for (std::size_t i = 0; i < kRun; ++i) {
      const auto lower = static_cast<std::uint8_t>(letters[first + i] | 0x20);
      const auto is = [lower](std::uint8_t letter, std::uint8_t value) -> std::uint8_t {
        return lower == letter ? value : 0;
      };
      const std::uint8_t from_one = is('a', 1) | is('c', 2) | is('g', 3) | is('t', 4);
      bases[first + i] = from_one - 1;
      misses[i] |= bases[first + i];
    }
  }
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(misses);
  return ((low | high) & 0x8080'8080'8080'8080) == 0;
}

InputError bad_letter(char letter, std::string_view id, const Place& place) {
  const auto code = static_cast<unsigned char>(letter);
  const std::string shown =
      std::isprint(code) != 0 ? fmt::format("'{}'", letter) : fmt::format("byte 0x{:02x}", code);
  std::string_view remedy = "Mend the record, or write N for an unknown base.";
  if (std::string_view("EFILPQefilpq").find(letter) != std::string_view::npos)
    remedy = "Is it protein, or other text?";
  if (letter == '-' || letter == '.') remedy = "Remove alignment gaps, or write N for them.";
  return place.error("record '{}' has {}, which is not an IUPAC letter for DNA or RNA. {}", id, shown,
                     remedy);
}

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

bool looks_like_sequence(std::string_view text) {
  const auto plain = std::ranges::count_if(text, [](unsigned char letter) {
    return !is_ambiguous(kBaseOfLetter[letter]) || letter == 'N' || letter == 'n';
  });
  return 4 * static_cast<std::size_t>(plain) > 3 * text.size();
}

void append_bases(std::string_view letters, std::string_view id, const Place& place,
                  std::vector<std::uint8_t>& bases) {
  const std::size_t start = bases.size();
  bases.resize(start + letters.size());
  std::uint8_t* next = bases.data() + start;
  if (translate_plain(letters, next)) return;
  std::uint8_t all_bits = 0;
  for (const unsigned char letter : letters) all_bits |= * next++ = kBaseOfLetter[letter];
  if (all_bits < kNotABase) return;
  bases.resize(start);
  for (const char letter : letters) {
    const std::uint8_t base = kBaseOfLetter[static_cast<unsigned char>(letter)];
    if (base != kNotABase) {
      bases.push_back(base);
    } else if (std::isspace(static_cast<unsigned char>(letter)) == 0) {
      throw bad_letter(letter, id, place);
    }
  }
}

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
