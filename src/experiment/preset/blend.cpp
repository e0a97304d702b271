#include "experiment/preset/blend.hpp"

#include <algorithm>

#include "methods/scores.hpp"
#include "methods/softmax_model.hpp"
#include "methods/solvers/quasi_newton.hpp"

namespace seqsweep {
namespace {

// Keeps the offset of a class without rows finite.
constexpr double kOffsetRidge = 0.1;

/// A point holds the weights of the `active` members, and then the offsets.
double cross_entropy(const std::vector<Scores>& members, const Indices& active, const TrainingView& view,
                     const std::vector<double>& point, std::vector<double>& gradient) {
  const auto offsets = std::span(point).subspan(active.size());
  Scores errors(view.size(), view.class_count);
  for (std::size_t row = 0; row < view.size(); ++row) std::ranges::copy(offsets, errors[row].begin());
  for (std::size_t i = 0; i < active.size(); ++i) {
    const std::vector<double>& scores = members[active[i]].values;
    for (std::size_t cell = 0; cell < scores.size(); ++cell) errors.values[cell] += point[i] * scores[cell];
  }
  softmax_rows(errors);

  double loss = 0;
  gradient.assign(point.size(), 0);
  for (std::size_t row = 0; row < view.size(); ++row) {
    double& own = errors[row][view.labels[row]];
    loss -= view.weights[row] * std::log(std::max(own, 1e-300));
    own -= 1;
    for (std::size_t label = 0; label < view.class_count; ++label)
      gradient[active.size() + label] += errors[row][label] *= view.weights[row];
  }
  for (std::size_t i = 0; i < active.size(); ++i) gradient[i] = dot(errors.values, members[active[i]].values);
  return loss;
}

}  // namespace

Blend::Blend(const std::vector<Scores>& members, const TrainingView& view, Prior prior)
    : weights(members.size()) {
  const double total = total_of(view.weights);
  Indices active = all_indices(members.size());
  const Objective objective = [&](const std::vector<double>& point, std::vector<double>& gradient) {
    double value = cross_entropy(members, active, view, point, gradient);
    for (std::size_t i = 0; i < point.size(); ++i) {
      const Prior pull = i < active.size() ? prior : Prior{0, kOffsetRidge};
      value += pull.strength * (point[i] - pull.mean) * (point[i] - pull.mean) / 2;
      gradient[i] = (gradient[i] + pull.strength * (point[i] - pull.mean)) / total;
    }
    return value / total;
  };

  // The member with the most negative weight leaves, until none has one.
  std::vector<double> point(active.size(), prior.mean);
  point.resize(active.size() + view.class_count);
  while (true) {
    point = minimize(objective, std::move(point), {.tolerance = 1e-5, .most_steps = 200});
    const auto lowest = std::min_element(point.begin(), point.begin() + std::ssize(active));
    if (active.empty() || *lowest >= 0) break;
    active.erase(active.begin() + (lowest - point.begin()));
    point.erase(lowest);
  }
  for (std::size_t i = 0; i < active.size(); ++i) weights[active[i]] = point[i];
  offsets.assign(point.begin() + std::ssize(active), point.end());
  std::vector<double> unused;
  loss = cross_entropy(members, active, view, point, unused) / total;
}

ModelPointer Blend::as_model() const {
  const std::size_t classes = offsets.size();
  std::vector<LinearFunction> logits(classes);
  for (std::size_t label = 0; label < classes; ++label) {
    for (const double weight : weights) {
      if (weight > 0 && classes == 2) logits[label].push_back(label == 1 ? weight : -weight);
      for (std::size_t column = 0; weight > 0 && classes > 2 && column < classes; ++column)
        logits[label].push_back(column == label ? weight : 0);
    }
    logits[label].push_back(offsets[label]);
  }
  return softmax_model(std::move(logits));
}

}  // namespace seqsweep
