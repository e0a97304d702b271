#include "analysis/track.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "data/other_strand.hpp"
#include "methods/scores.hpp"

namespace seqsweep {

TrackMaker::TrackMaker(const Predictor& predictor, TrackSettings settings)
    : predictor_(predictor),
      settings_(std::move(settings)),
      scorer_(predictor, settings_.window),
      names_(predictor.class_names) {
  for (std::string& name : names_)
    std::ranges::replace_if(name, [](unsigned char letter) { return std::isspace(letter) != 0; }, '_');
}

std::vector<TrackMaker::Call> TrackMaker::call(Bases bases, IndexSpan starts) const {
  Prediction prediction = scorer_.predict(bases, starts);
  if (!predictor_.gives_probabilities) softmax_rows(prediction.scores);
  std::vector<Call> calls(starts.size());
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const std::span<const double> scores = prediction.scores[i];
    const std::uint32_t label =
        std::ranges::max(settings_.classes, {}, [&](std::size_t one) { return scores[one]; });
    const bool goes_by_class = settings_.threshold < 0 && !settings_.is_graph;
    calls[i] = {label, scores[label],
                goes_by_class ? prediction.classes[i] == label : scores[label] >= settings_.threshold};
  }
  return calls;
}

TrackLines TrackMaker::lines(const Stretch& stretch) const {
  const std::size_t window = settings_.window;
  const Indices starts = clean_windows(stretch.bases, window, settings_.step);
  std::vector<std::pair<char, std::vector<Call>>> strands;
  if (settings_.has_forward) strands.emplace_back('+', call(stretch.bases, starts));
  if (settings_.has_reverse) {
    const std::vector<std::uint8_t> other = other_strand(stretch.bases);
    Indices mirrored = starts;
    for (std::uint32_t& start : mirrored) start = static_cast<std::uint32_t>(other.size() - window - start);
    strands.emplace_back('-', call(other, mirrored));
  }
  fmt::memory_buffer text;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::size_t start = stretch.offset + starts[i];
    if (settings_.is_graph) {
      // Intervals may not overlap, so a window stands for its middle.
      const Call best =
          std::ranges::max(strands.front().second[i], strands.back().second[i], {}, &Call::probability);
      const std::size_t width = std::min(settings_.step, window);
      const std::size_t first = start + (window - width) / 2;
      const auto value = std::lround(10'000 * best.probability);
      if (best.is_reported)
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{}\t{}\t{}\t{}.{:04}\n"), stretch.chromosome, first,
                       first + width, value / 10'000, value % 10'000);
      continue;
    }
    for (const auto& [sign, calls] : strands) {
      if (!calls[i].is_reported) continue;
      fmt::format_to(fmt::appender(text), FMT_COMPILE("{}\t{}\t{}\t{}\t{}\t{}\n"), stretch.chromosome, start,
                     start + window, names_[calls[i].label], std::lround(1000 * calls[i].probability), sign);
    }
  }
  return {fmt::to_string(text), starts.size()};
}

}  // namespace seqsweep
