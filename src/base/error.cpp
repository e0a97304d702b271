#include "seqsweep/error.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace seqsweep {
namespace {

/// Swapping two neighbours counts as one edit, as it is one slip of the fingers.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view given, std::span<const std::string> valid) {
  if (valid.empty()) return "There are none to choose from.";
  constexpr std::size_t kMostListed = 30;
  const std::string choices =
      fmt::format("Choose from: {}{}.", fmt::join(valid.first(std::min(valid.size(), kMostListed)), ", "),
                  valid.size() > kMostListed ? ", ..." : "");
  const std::string wanted = lower_case(given.substr(0, 100));
  const auto distance = [&](const std::string& name) { return edit_distance(wanted, lower_case(name)); };
  const std::string& nearest = *std::ranges::min_element(valid, {}, distance);
  const bool is_near = 2 * distance(nearest) <= std::max(wanted.size(), nearest.size());
  return is_near ? fmt::format("Did you mean '{}'? {}", nearest, choices) : choices;
}

}  // namespace seqsweep
