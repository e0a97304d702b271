#pragma once

#include "experiment/window_scorer.hpp"

namespace seqsweep {

/// Some of a chromosome, from the start of one window to the end of another.
struct Stretch {
  std::string chromosome;
  std::size_t offset = 0;
  std::vector<std::uint8_t> bases;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, chromosome, offset, bases);
  }
};

struct TrackSettings {
  std::size_t window = 0;
  std::size_t step = 1;
  Indices classes;  ///< Those to look for.
  double threshold =
      -1;  ///< Negative to go by the predicted class in BED, and to keep everything in bedGraph.
  bool is_graph = false;
  bool has_forward = true;
  bool has_reverse = true;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, window, step, classes, threshold, is_graph, has_forward, has_reverse);
  }
};

/// The lines of a stretch, by position.
struct TrackLines {
  std::string text;
  std::size_t windows = 0;  ///< Those without an ambiguous base, which alone are scored.

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, text, windows); }
};

/// Scores windows, and writes them as BED or bedGraph. Positions count from 0, and ends are exclusive.
class TrackMaker {
 public:
  TrackMaker(const Predictor& predictor, TrackSettings settings);

  [[nodiscard]] bool slides() const { return scorer_.slides(); }
  [[nodiscard]] TrackLines lines(const Stretch& stretch) const;

 private:
  /// A window's likeliest class among those looked for.
  struct Call {
    std::uint32_t label;
    double probability;
    bool is_reported;
  };

  [[nodiscard]] std::vector<Call> call(Bases bases, IndexSpan starts) const;

  const Predictor& predictor_;
  TrackSettings settings_;
  WindowScorer scorer_;
  std::vector<std::string> names_;  // Of the classes, without spaces, at which browsers split a line.
};

}  // namespace seqsweep
