#pragma once

#include "seqsweep/method.hpp"
#include "seqsweep/model.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {

struct FitOptions {
  Seed seed;
  bool probabilities = false;  ///< The scores must be class probabilities.
  bool screening = false;      ///< One of many fits that only rank candidates. A solver may stop earlier.
  bool has_siblings =
      false;  ///< Other grid cells will fit the same rows. It pays to cache what they can share.

  template <class... Place>
  [[nodiscard]] FitOptions child(const Place&... place) const {
    return {seed.child(place...), probabilities, screening, has_siblings};
  }
};

class Classifier : public Component {
 public:
  static constexpr std::string_view kKind = "classifier";

  Classifier() = default;
  /// For a method that declares class_weight_parameter(). The weights are applied before fit_model().
  explicit Classifier(const Parameters& parameters);

  static Parameter class_weight_parameter();

  /// Takes any view with at least one row. A class that has no weight in it is never predicted.
  [[nodiscard]] ModelPointer fit(const TrainingView& view, const FitOptions& options) const;

  /// Core-seconds to fit and predict, roughly. The scheduler corrects it by what it measures.
  /// Throws InputError when it cannot run on such data, which is how jobs are checked before any work.
  [[nodiscard]] virtual double cost(const Shape& shape) const = 0;

 private:
  /// The view has two classes or more, and every one has weight.
  [[nodiscard]] virtual ModelPointer fit_model(const TrainingView& view, const FitOptions& options) const = 0;

  [[nodiscard]] ModelPointer fit_present_classes(const TrainingView& view, const FitOptions& options) const;

  Value class_weight_ = "none";
};

using ClassifierPointer = std::shared_ptr<const Classifier>;

}  // namespace seqsweep
