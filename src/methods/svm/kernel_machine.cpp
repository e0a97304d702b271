#include "methods/svm/kernel_machine.hpp"

#include <algorithm>

#include "data/copy_records.hpp"
#include "methods/kernels/string_kernel.hpp"
#include "methods/svm/dual_solver.hpp"
#include "methods/svm/linear_machine.hpp"

namespace seqsweep {
namespace {

/// One class pair's margin: a weighted sum over some rows.
struct Expansion {
  Indices rows;
  std::vector<float> weights;
  double intercept = 0;

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, rows, weights, intercept); }
};

struct DualMachine : PairwiseModel {
  std::vector<Expansion> pairs;

  /// `among(pair)` gives the kernel between the rows of a class pair.
  void solve(const TrainingView& view, double c, double tolerance, auto among) {
    class_count = view.class_count;
    for (const ClassPair& pair : class_pairs(view, c)) {
      const DualSolution solution = solve_dual_svm(among(pair), pair.signed_caps, tolerance);
      const Indices used =
          indices_where(pair.rows.size(), [&](std::size_t i) { return solution.coefficients[i] != 0; });
      const std::vector<double> weights = take(solution.coefficients, used);
      pairs.push_back({take(pair.rows, used), {weights.begin(), weights.end()}, solution.intercept});
    }
  }

  /// Returns the training rows that any pair uses, and makes the pairs count among those.
  Indices keep_support(std::size_t rows) {
    Indices places(rows);
    for (const Expansion& pair : pairs) {
      for (const std::uint32_t row : pair.rows) places[row] = 1;
    }
    Indices support = indices_where(rows, [&](std::size_t row) { return places[row] != 0; });
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (Expansion& pair : pairs) pair.rows = take(places, pair.rows);
    return support;
  }

  [[nodiscard]] Scores margins_by(const KernelRows& against_support, std::size_t rows) const {
    Scores found(rows, pairs.size());
    if (pairs.size() == 1) {
      // One pair has all of the support, in order.
      const std::vector<double> weights(pairs[0].weights.begin(), pairs[0].weights.end());
      std::vector<double> wide;
      against_support.for_each_query([&](std::size_t row, const float* values) {
        wide.assign(values, values + weights.size());
        found[row][0] = pairs[0].intercept + dot(weights, wide);
      });
      return found;
    }
    against_support.for_each_query([&](std::size_t row, const float* values) {
      std::ranges::transform(pairs, found[row].begin(), [&](const Expansion& pair) {
        return std::transform_reduce(
            pair.rows.begin(), pair.rows.end(), pair.weights.begin(), pair.intercept, std::plus(),
            [&](std::size_t vector, double weight) { return weight * values[vector]; });
      });
    });
    return found;
  }
};

struct KernelMachine : DualMachine {
  KernelFunction kernel;
  FeatureMatrix support;

  [[nodiscard]] Scores margins(const Records& records) const override {
    return margins_by({feature_operands(support, records.features, kernel.measure()), kernel},
                      records.size());
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, kernel, support, pairs, class_count);
  }
};

struct StringMachine : DualMachine {
  Value kernel;
  Sequences support;

  [[nodiscard]] Scores margins(const Records& records) const override {
    return margins_by(string_rows(kernel, support, records.sequences), records.size());
  }

  /// The set that the support is part of holds test records too, and is left behind.
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    SequenceSet own = copy_sequences(support);
    serialize_as<Model>(archive, *this, kernel, own.bases, own.starts, pairs, class_count);
    own.ids.resize(own.starts.size() - 1);
    if (Archive::is_loading::value) support = Sequences(std::move(own));
  }
};

ModelPointer as_linear_machine(const TrainingView& view, const std::vector<Expansion>& pairs) {
  auto model = std::make_shared<LinearMachine>();
  model->class_count = view.class_count;
  std::vector<float> weights(view.size());
  for (const Expansion& pair : pairs) {
    for (std::size_t i = 0; i < pair.rows.size(); ++i) weights[pair.rows[i]] = pair.weights[i];
    LinearFunction& function = model->pairs.emplace_back(padded(view.features().columns() + 1));
    add_rows(view.features(), pair.rows, weights.data(), function.data());
    function.resize(view.features().columns() + 1);
    function.back() = pair.intercept;
  }
  return model;
}

}  // namespace

ModelPointer fit_kernel_machine(const TrainingView& view, const KernelFunction& kernel, double c,
                                double tolerance) {
  auto model = std::make_shared<KernelMachine>();
  model->solve(view, c, tolerance, [&](const ClassPair& pair) {
    const FeatureMatrix features = pair.features(view);
    return KernelRows(feature_operands(features, features, kernel.measure()), kernel);
  });
  if (kernel.kind == KernelFunction::Kind::linear) return as_linear_machine(view, model->pairs);
  model->kernel = kernel;
  model->support = view.features().take_rows(model->keep_support(view.size()));
  return model;
}

ModelPointer fit_string_machine(const TrainingView& view, const Value& kernel, double c, double tolerance) {
  auto model = std::make_shared<StringMachine>();
  model->solve(view, c, tolerance, [&](const ClassPair& pair) {
    const Sequences sequences = view.records.sequences.take_rows(pair.rows);
    return string_rows(kernel, sequences, sequences);
  });
  model->kernel = kernel;
  model->support = view.records.sequences.take_rows(model->keep_support(view.size()));
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(KernelMachine, "kernel_svm")
SEQSWEEP_SAVE_AS(StringMachine, "string_svm")
