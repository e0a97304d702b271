#pragma once

#include "seqsweep/step.hpp"

namespace seqsweep {

/// Turns each sequence into numbers by itself, with nothing to fit. A data set is therefore encoded once
/// for all its folds.
class Encoder : public Step {
 public:
  static constexpr std::string_view kKind = "encoder";

  struct Layout {
    std::size_t columns = 0;
    Storage storage = Storage::reals;
    std::size_t values_per_base = 1;  ///< At most, when sparse.
  };

  struct Lengths {
    std::size_t shortest = 0;
    std::size_t longest = 0;
  };

  explicit Encoder(Parameters parameters) : parameters_(std::move(parameters)) {}

  /// What positional encoders take, to pad or crop. fill() gets the result.
  static std::vector<Parameter> length_parameters();

  /// The least number of bases that a record must have.
  [[nodiscard]] virtual std::size_t shortest_record() const { return 1; }
  [[nodiscard]] virtual Layout layout(Lengths lengths) const = 0;
  /// Fills a matrix of zeros that has the shape and storage of layout().
  virtual void fill(const SequenceSet& sequences, FeatureData& matrix) const = 0;
  [[nodiscard]] virtual std::string column_name(std::size_t column, std::size_t columns) const = 0;

  /// Columns for each position, if its columns go along the sequence.
  [[nodiscard]] virtual std::size_t channels() const { return 1; }

  /// Core-seconds for each base, roughly.
  [[nodiscard]] virtual double cost_per_base() const { return 3e-9; }

  /// Throws InputError, naming a record, unless the set can be encoded.
  [[nodiscard]] Layout check(const SequenceSet& sequences) const;
  [[nodiscard]] FeatureMatrix encode(const Sequences& sequences) const;

  [[nodiscard]] FittedStep fit(const TrainingView& view, Seed seed) const final;
  double plan(const Dataset& data, Shape& shape) const final;
  [[nodiscard]] bool needs_fitting() const final { return false; }
  void list_plain_encoders(std::vector<Value>& encoders) const final {
    encoders.push_back(parameters_.table());
  }

 private:
  Parameters parameters_;
};

}  // namespace seqsweep
