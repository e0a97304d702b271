#pragma once

#include "experiment/predictor.hpp"

namespace seqsweep {

/// A model, and others that each go on with the records of one predicted class.
class ModelChain {
 public:
  /// `label` is a class that the models so far can end with. The first model has none.
  void add(Predictor predictor, const std::string& label = "");

  [[nodiscard]] std::vector<const Predictor*> predictors() const;

  /// The classes that a record can end with.
  [[nodiscard]] std::vector<std::string> outcomes() const;

  /// id, predicted, and score:CLASS for each class of each model.
  [[nodiscard]] std::string csv_header() const;

  /// A model that a record does not reach leaves its scores empty.
  [[nodiscard]] std::string csv_rows(const Records& records) const;

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, links_); }

 private:
  struct Link {
    Predictor predictor;
    std::string takes;
    std::vector<std::string> names;  ///< Of its classes. One that is taken already becomes `takes`/NAME.

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_fields(archive, predictor, takes, names);
    }
  };

  std::vector<Link> links_;
};

}  // namespace seqsweep
