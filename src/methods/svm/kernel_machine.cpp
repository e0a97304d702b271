#include "methods/svm/kernel_machine.hpp"

#include <algorithm>

#include "methods/svm/dual_solver.hpp"
#include "methods/svm/linear_machine.hpp"
#include "numeric/kernel_rows.hpp"

namespace seqsweep {
namespace {

/// One class pair's margin: a weighted sum over some rows.
struct Expansion {
  Indices rows;
  std::vector<float> weights;
  double intercept = 0;

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, rows, weights, intercept); }
};

struct KernelMachine : Model {
  KernelFunction kernel;
  FeatureMatrix support;
  std::vector<Expansion> pairs;
  std::size_t class_count = 0;

  [[nodiscard]] Scores score(const Records& records) const override {
    Scores margins(records.size(), pairs.size());
    KernelRows(support, records.features, kernel).for_each_query([&](std::size_t row, const float* values) {
      std::ranges::transform(pairs, margins[row].begin(), [&](const Expansion& pair) {
        return std::transform_reduce(
            pair.rows.begin(), pair.rows.end(), pair.weights.begin(), pair.intercept, std::plus(),
            [&](std::size_t vector, double weight) { return weight * values[vector]; });
      });
    });
    return vote_by_margins(margins, class_count);
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, kernel, support, pairs, class_count);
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
  std::vector<Expansion> pairs;
  Indices place_in_support(view.size());
  for (const ClassPair& pair : class_pairs(view, c)) {
    const DualSolution solution = solve_dual_svm(pair.features(view), pair.signed_caps, kernel, tolerance);
    const Indices used =
        indices_where(pair.rows.size(), [&](std::size_t i) { return solution.coefficients[i] != 0; });
    const std::vector<double> weights = take(solution.coefficients, used);
    pairs.push_back({take(pair.rows, used), {weights.begin(), weights.end()}, solution.intercept});
    for (const std::uint32_t row : pairs.back().rows) place_in_support[row] = 1;
  }
  if (kernel.kind == KernelFunction::Kind::linear) return as_linear_machine(view, pairs);

  auto model = std::make_shared<KernelMachine>();
  model->kernel = kernel;
  model->class_count = view.class_count;
  model->support = view.features().take_rows(
      indices_where(view.size(), [&](std::size_t row) { return place_in_support[row] != 0; }));
  std::exclusive_scan(place_in_support.begin(), place_in_support.end(), place_in_support.begin(), 0U);
  for (Expansion& pair : pairs) pair.rows = take(place_in_support, pair.rows);
  model->pairs = std::move(pairs);
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(KernelMachine, "kernel_svm")
