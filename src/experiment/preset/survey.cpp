#include "experiment/preset/survey.hpp"

#include <algorithm>

namespace seqsweep {
namespace {

/// Random DNA runs this far without a stop codon once in eleven times.
constexpr std::size_t kShortestGene = 150;

bool is_open_frame(Bases bases) {
  constexpr std::uint8_t kA = 0;
  constexpr std::uint8_t kG = 2;
  constexpr std::uint8_t kT = 3;
  for (std::size_t start = 0; start + 3 < bases.size(); start += 3) {
    const std::uint8_t second = bases[start + 1];
    const std::uint8_t third = bases[start + 2];
    const bool stops = (second == kA && (third == kA || third == kG)) || (second == kG && third == kA);
    if (bases[start] == kT && stops) return false;
  }
  return bases.size() >= kShortestGene;
}

}  // namespace

Survey::Survey(const TrainingView& view) : rows(view.size()), classes(view.class_count) {
  std::vector<std::size_t> lengths(rows);
  std::size_t open_frames = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    lengths[row] = view.records.sequences[row].size();
    open_frames += is_open_frame(view.records.sequences[row]) ? 1 : 0;
  }
  std::ranges::sort(lengths);
  is_table = lengths.front() == 0;
  median_length = lengths[rows / 2];
  long_length = lengths[rows * 9 / 10];
  mean_length = static_cast<double>(std::reduce(lengths.begin(), lengths.end())) / static_cast<double>(rows);
  is_aligned = !is_table && 10 * std::ranges::equal_range(lengths, median_length).size() >= 9 * rows;
  is_coding = 2 * open_frames > rows;
}

std::vector<std::string> Survey::traits() const {
  if (is_table) return {"table of numbers"};
  std::vector<std::string> found{is_aligned ? "one length" : "varied lengths",
                                 pools_strands ? "strands alike" : "strands differ"};
  if (is_coding) found.emplace_back("coding");
  return found;
}

}  // namespace seqsweep
