#pragma once

#include "experiment/preset/menu.hpp"
#include "seqsweep/classifier.hpp"
#include "seqsweep/dataset.hpp"
#include "seqsweep/splitter.hpp"

namespace seqsweep {

struct Tuning;

/// With a member's name, it names the curve that holds the member's weight.
inline constexpr std::string_view kWeightCurvePrefix = "weight:";

/// A pipeline that chooses its own members, tunes each, and blends them by their held-out scores.
/// Its three steps see the training rows alone. In a run, each member is a task.
class Preset {
 public:
  struct Menu {
    std::vector<std::string> traits;
    std::vector<Recipe> recipes;

    void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, traits, recipes); }
  };

  struct Member {
    std::string name;
    std::string settings;
    Scores held_out;  ///< Calibrated logits, as the model gives too.
    ModelPointer model;

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_fields(archive, name, settings, held_out, model);
    }
  };

  /// `definition` is a resolved pipeline with the key `preset`.
  explicit Preset(const Value& definition);

  [[nodiscard]] Menu choose(const TrainingView& view, Seed seed) const;
  [[nodiscard]] Member fit_member(const Recipe& recipe, const TrainingView& view, Seed seed) const;
  [[nodiscard]] ModelPointer blend(const Menu& menu, const std::vector<Member>& members,
                                   const TrainingView& view, const Tuning& tuning, Seed seed) const;

  /// All three steps.
  [[nodiscard]] ModelPointer fit(const TrainingView& view, const Tuning& tuning, Seed seed) const;

  /// The members that so many rows of the data would get. Throws InputError when one cannot run on it.
  [[nodiscard]] std::vector<Recipe> plan(const Dataset& data, const Shape& shape) const;

 private:
  /// What every member inherits.
  [[nodiscard]] Value shared_keys(const Survey& survey) const;
  [[nodiscard]] std::vector<Recipe> recipes(const Survey& survey) const;

  Parameters definition_;
  bool is_fast_;
};

}  // namespace seqsweep
