#include "data/header_labels.hpp"

#include <algorithm>
#include <regex>

#include "base/text.hpp"

namespace seqsweep {
namespace {

std::optional<RecordName> from_ilearn_header(std::string_view header, const Place& place,
                                             std::optional<bool> testing) {
  std::vector<std::string> fields = split(header, '|');
  const std::string purpose = lower_case(trim(fields.back()));
  if (fields.size() > 2 && (purpose == "training" || purpose == "testing")) {
    fields.pop_back();
  } else if (fields.size() != 2) {
    throw place.error("header '{}' is not of iLearn's form name|label|training.", header.substr(0, 80));
  }
  if (testing && *testing != (purpose == "testing")) return std::nullopt;
  return RecordName{fmt::format("{}", fmt::join(fields.begin(), fields.end() - 1, "|")),
                    std::string(trim(fields.back()))};
}

RecordNamer from_pattern(const Value& pattern) {
  std::regex compiled;
  try {
    compiled.assign(pattern.text);
  } catch (const std::regex_error& error) {
    throw pattern.error("'{}' is not a regular expression: {}", pattern.text, error.what());
  }
  return [compiled, text = pattern.text](std::string_view header, const Place& place) {
    // The matcher recurses once a character.
    if (header.size() > kLongestName)
      throw place.error("a header searched by 'regex' may have {} bytes at most.", kLongestName);
    std::match_results<std::string_view::iterator> match;
    if (!std::regex_search(header.begin(), header.end(), match, compiled)) {
      throw place.error("header '{}' does not match the label's regex '{}'.", header, text);
    }
    return RecordName{first_word(header), std::string(trim(match.str(match.size() > 1 ? 1 : 0)))};
  };
}

}  // namespace

std::string first_word(std::string_view header) {
  return {header.begin(),
          std::ranges::find_if(header, [](char letter) { return letter == ' ' || letter == '\t'; })};
}

RecordNamer label_from_header(const Value& rule, std::optional<bool> testing) {
  if (rule.is_table()) return from_pattern(rule.at("regex"));
  if (rule.text == "ilearn") {
    return [testing](std::string_view header, const Place& place) {
      return from_ilearn_header(header, place, testing);
    };
  }
  return [whole = rule.text == "header"](std::string_view header, const Place& /*place*/) {
    return RecordName{first_word(header),
                      std::string(whole ? header : header.substr(header.find_last_of(" \t") + 1))};
  };
}

}  // namespace seqsweep
