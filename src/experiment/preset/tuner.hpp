#pragma once

#include "experiment/preset/preset.hpp"

namespace seqsweep {

/// Finds one member's settings, by the calibrated cross-entropy of its held-out scores.
class Tuner {
 public:
  /// The keys of `shared`, a resolved preset, go to every pipeline that is tried.
  Tuner(const Recipe& recipe, const Value& shared, TrainingView view, bool is_fast, Seed seed);

  /// Turns one dial after another, in either direction, for as long as that helps.
  Preset::Member tune();

 private:
  struct Candidate {
    Scores logits;
    double factor = 0;
    double loss = 0;
    ModelPointer model;  ///< Kept when there is only one split, since it then needs no refit.

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_fields(archive, logits, factor, loss, model);
    }
  };

  [[nodiscard]] ModelPointer fit(const Value& definition, const TrainingView& view, Seed seed) const;
  [[nodiscard]] Candidate judge(const Indices& settings) const;

  const Recipe& recipe_;
  const Value& shared_;
  TrainingView view_;
  std::vector<Split> splits_;
  TrainingView judged_;
  Seed seed_;
};

/// Scores some of the records. Members encode the whole set that records are in, so those of a large set are
/// copied out.
Scores score_apart(const Model& model, const Records& records, IndexSpan rows);

}  // namespace seqsweep
