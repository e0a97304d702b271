#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "seqsweep/parameters.hpp"

namespace seqsweep {

/// The size of a problem, for estimates.
struct Shape {
  static constexpr double kBitCost = 0.25;

  double rows = 0;     ///< To fit on.
  double queries = 0;  ///< To predict.
  double columns = 0;
  double classes = 2;
  double length = 0;         ///< Of a record, on average. Zero in a table of numbers.
  std::size_t channels = 1;  ///< As in FeatureMatrix.
  double cell_cost = 1;      ///< The work of passing over one value, where a dense real is 1.

  [[nodiscard]] double cells() const { return rows * columns * cell_cost; }
};

/// A method with its parameters set, ready to be fitted any number of times.
class Component {
 public:
  virtual ~Component() = default;
};

/// All that the program knows of a method. Validation, help, docs and the contract tests derive from it.
struct Method {
  struct Capabilities {
    bool supervised = false;       ///< Reads labels when fitted.
    bool positional = false;       ///< Needs sequences of one length.
    bool probabilities = false;    ///< Its scores are class probabilities without being asked.
    bool reads_sequences = false;  ///< A classifier that needs no features.
  };

  std::string name;
  std::string kind;  ///< "encoder", "scaler", "selector", "classifier", "kernel" or "ensemble".
  int version = 1;   ///< Raise it when results change, so that stored ones are computed again.
  std::string summary;
  std::string citation{};
  Capabilities capabilities{};
  std::vector<Parameter> parameters{};
  std::function<std::shared_ptr<const Component>(const Parameters&)> make;

  /// Its own parameters, and then those that all of its kind take.
  [[nodiscard]] std::vector<Parameter> keys() const;
};

/// A `Method::make` for a class that is constructed from its Parameters.
template <class Implementation>
std::shared_ptr<const Component> construct(const Parameters& parameters) {
  return std::make_shared<const Implementation>(parameters);
}

}  // namespace seqsweep
