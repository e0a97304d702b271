#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seqsweep {

/// ASCII letters only.
std::string lower_case(std::string_view text);

/// Without the white space at either end, no-break spaces included.
std::string_view trim(std::string_view text);

std::vector<std::string> split(std::string_view text, char separator);

/// Appends `text`, unless it is there already.
void add_once(std::vector<std::string>& texts, const std::string& text);

/// The number that the whole of `text` spells, if it is finite.
std::optional<double> parse_number(std::string_view text);

/// `*` stands for any run of characters, and is the only wildcard.
bool matches_glob(std::string_view pattern, std::string_view text);

/// Such as "850 ms", "12 s" or "3 h 05 min".
std::string format_duration(double seconds);

}  // namespace seqsweep
