#include <algorithm>

#include "methods/encoders/word_counter.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kMostLetters = 8;

/// Runs of bases that are read, at offsets from a window's start.
struct Pattern {
  struct Run {
    std::size_t offset;
    std::size_t length;
  };

  std::string text;  // X for a base that is read, and _ for one that is skipped.
  std::vector<Run> runs;
  std::size_t letters = 0;

  explicit Pattern(std::string spelling) : text(std::move(spelling)) {
    for (std::size_t start = 0; start < text.size(); start = text.find('X', start + runs.back().length)) {
      runs.push_back({start, std::min(text.find('_', start), text.size()) - start});
      letters += runs.back().length;
    }
  }
};

/// "2+1" with each gap, or a pattern that is spelt out.
std::vector<std::string> spell_patterns(const Value& shape, const std::vector<std::size_t>& gaps) {
  const std::string& text = shape.text;
  const auto is_length = [](char digit) { return digit >= '1' && digit <= '7'; };
  std::vector<std::string> patterns;
  if (text.size() == 3 && is_length(text[0]) && text[1] == '+' && is_length(text[2])) {
    for (const std::size_t gap : gaps)
      patterns.push_back(fmt::format("{0:X<{1}}{0:_<{2}}{0:X<{3}}", "", text[0] - '0', gap, text[2] - '0'));
  } else if (text.find_first_not_of("X_") == std::string::npos && text.starts_with('X') &&
             text.ends_with('X')) {
    patterns.push_back(text);
  }
  if (patterns.empty() || Pattern(patterns.front()).letters > kMostLetters) {
    throw shape.error("'{}' is not a shape. Write \"2+1\" or \"XX_X__X\", with up to {} bases that are read.",
                      text, kMostLetters);
  }
  return patterns;
}

class Gapped : public Encoder {
 public:
  explicit Gapped(const Parameters& parameters)
      : Encoder(parameters), normalize_(parameters.flag("normalize")) {
    for (const Value& shape : parameters.at("shape").items) {
      for (std::string& text : spell_patterns(shape, parameters.counts("gaps"))) {
        offsets_.push_back(offsets_.back() + word_count(patterns_.emplace_back(std::move(text)).letters));
      }
    }
  }

  [[nodiscard]] std::size_t shortest_record() const override {
    return std::ranges::max(patterns_, {}, [](const Pattern& pattern) { return pattern.text.size(); })
        .text.size();
  }

  [[nodiscard]] Layout layout(Lengths lengths) const override {
    return count_layout(offsets_.back(), patterns_.size() * lengths.longest, lengths, normalize_);
  }
  [[nodiscard]] double cost_per_base() const override {
    return 1.5e-9 * static_cast<double>(patterns_.size());
  }

  void fill(const SequenceSet& sequences, FeatureData& matrix) const override {
    WordCounter counter(matrix, normalize_);
    std::vector<Indices> words_of_length(kMostLetters + 1);
    Indices joined;
    for (std::size_t row = 0; row < sequences.size(); ++row) {
      for (Indices& words : words_of_length) words.clear();
      const bool is_plain = !has_ambiguous(sequences[row]);
      for (std::size_t i = 0; i < patterns_.size(); ++i) {
        join_runs(sequences[row], patterns_[i], words_of_length, joined);
        if (!is_plain) std::erase_if(joined, [](std::uint32_t word) { return word >= kAmbiguous; });
        counter.count(row, offsets_[i], offsets_[i + 1] - offsets_[i],
                      [words = IndexSpan(joined)](auto visit) {
#pragma GCC unroll 8
                        for (const std::uint32_t word : words) visit(word);
                      });
      }
    }
  }

  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    const std::size_t index = std::ranges::upper_bound(offsets_, column) - offsets_.begin() - 1;
    const std::string word = spell_word(column - offsets_[index], patterns_[index].letters);
    std::string name = patterns_[index].text;
    auto letter = word.begin();
    for (char& place : name) place = place == 'X' ? *letter++ : '.';
    return name;
  }

 private:
  // Above every word, and still so after the shifts that join runs.
  static constexpr std::uint32_t kAmbiguous = 1U << 2 * kMostLetters;

  static void join_runs(Bases bases, const Pattern& pattern, std::vector<Indices>& words_of_length,
                        Indices& joined) {
    joined.assign(bases.size() + 1 - pattern.text.size(), 0);
    for (const auto [offset, length] : pattern.runs) {
      Indices& words = words_of_length[length];
      if (words.empty()) {
        words.assign(bases.size(), kAmbiguous);
        for_each_word(bases, length, [&](std::size_t start, std::uint64_t word) {
          words[start] = static_cast<std::uint32_t>(word);
        });
      }
      for (std::size_t start = 0; start < joined.size(); ++start)
        joined[start] = joined[start] << 2 * length | words[start + offset];
    }
  }

  bool normalize_;
  std::vector<Pattern> patterns_;
  std::vector<std::size_t> offsets_{0};
};

}  // namespace

Method gapped_method() {
  return {
      .name = "gapped",
      .kind = "encoder",
      .summary =
          "How often each word with gaps occurs. Columns go by shape, then gap, then word, and are named "
          "like `AC..G`. "
          "A window is skipped when a base that is read is ambiguous.",
      .parameters =
          {
              Parameter::text("shape", "1+1",
                              "`2+1` is two bases, a gap, and one base. `XX_X__X` spells out any other.")
                  .list(),
              Parameter::integer("gaps", Value::list({0, 1, 2, 3}),
                                 "The lengths of the gap in a shape such as `2+1`.")
                  .between(0, 10'000)
                  .list(),
              Parameter::flag("normalize", true, "Divide by the number of windows counted."),
          },
      .make = construct<Gapped>,
  };
}

}  // namespace seqsweep
