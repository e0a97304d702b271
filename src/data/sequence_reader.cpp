#include "data/sequence_reader.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "data/base_letters.hpp"

namespace seqsweep {
namespace {

/// The mark of the first header, if only a title or comments stand above it.
std::optional<char> header_mark(std::string_view text) {
  constexpr std::size_t kLongestPreamble = 50;
  Lines lines(text);
  for (std::size_t seen = 0; seen < kLongestPreamble && lines.next();
       seen += is_comment(lines.text()) ? 0 : 1) {
    const char mark = lines.text().front();
    if (mark == '>' || (mark == '@' && seen == 0)) return mark;
  }
  return std::nullopt;
}

class SequenceReader {
 public:
  SequenceReader(TextStream& text, const RecordNamer& name_record, RecordCollector& collector)
      : lines_(text), file_(text.name()), name_record_(name_record), collector_(collector) {}

  void read_fasta() {
    while (next_line() && !lines_.text().starts_with('>')) {
      if (looks_like_sequence(lines_.text()))
        throw here().error("a sequence stands before the first '>' header. Give it one.");
    }
    while (!lines_.text().empty()) {
      begin_record(
          trim(lines_.text().substr(std::min(lines_.text().find_first_not_of('>'), lines_.text().size()))));
      while (next_line() && !lines_.text().starts_with('>')) add_line();
      end_record();
    }
  }

  void read_fastq() {
    while (next_line()) {
      if (!lines_.text().starts_with('@'))
        throw here().error("expected a FASTQ header, which starts with '@'.");
      begin_record(trim(lines_.text().substr(1)));
      std::size_t bases = 0;
      for (; lines_.next() && !lines_.text().starts_with('+'); bases += lines_.text().size()) add_line();
      // Quality lines may start with any mark, so only their length tells where they end.
      std::size_t qualities = 0;
      while (qualities < bases && lines_.next()) qualities += lines_.text().size();
      if (qualities != bases) {
        throw start_.error("this FASTQ record has {} bases but {} quality values. Is the file cut off?",
                           bases, qualities);
      }
      end_record();
    }
  }

  void read_bare_lines() {
    const std::string stem = std::filesystem::path(file_).stem();
    for (std::size_t count = 0; next_line();) {
      const bool is_title = count == 0 && lower_case(lines_.text()).starts_with("seq");
      if (is_title) continue;
      begin_record(fmt::format("{}:{}", stem, ++count));
      add_line();
      end_record();
    }
  }

 private:
  [[nodiscard]] Place here() const { return {file_, lines_.number()}; }

  bool next_line() {
    while (lines_.next() && is_comment(lines_.text())) {
    }
    return !lines_.text().empty();
  }

  void begin_record(std::string_view header) {
    start_ = here();
    name_ = name_record_(header, start_);
  }

  void add_line() {
    if (name_) collector_.add_bases(lines_.text(), name_->id, here());
  }

  void end_record() {
    if (name_) collector_.end_record(name_->id, name_->label, start_);
  }

  Lines lines_;
  const std::string& file_;
  const RecordNamer& name_record_;
  RecordCollector& collector_;
  Place start_;
  std::optional<RecordName> name_;
};

}  // namespace

bool has_headers(std::string_view text) {
  return header_mark(text).has_value();
}

void read_sequences(TextStream& text, const RecordNamer& name_record, RecordCollector& collector) {
  SequenceReader reader(text, name_record, collector);
  const std::optional<char> mark = header_mark(text.piece());
  const std::size_t pieces = text.file_size() / (text.piece().size() + 1) + 1;
  collector.expect(text.file_size(), pieces * std::ranges::count(text.piece(), mark.value_or('\n')) * 9 / 8);
  if (mark == '>') return reader.read_fasta();
  if (mark == '@') return reader.read_fastq();
  reader.read_bare_lines();
}

}  // namespace seqsweep
