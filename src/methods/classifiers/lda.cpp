#include <algorithm>
#include <cmath>

#include "base/memory.hpp"
#include "methods/class_moments.hpp"
#include "methods/softmax_model.hpp"
#include "methods/used_columns_model.hpp"
#include "numeric/products.hpp"
#include "numeric/scatter.hpp"
#include "seqsweep/classifier.hpp"

namespace seqsweep {
namespace {

std::vector<double> inverse_roots(std::vector<double> variances) {
  for (double& variance : variances) variance = variance > 0 ? 1 / std::sqrt(variance) : 0;
  return variances;
}

/// Ledoit and Wolf's (2004) estimate of the best shrinkage, on one class's standardized rows.
double estimate_shrinkage(const TrainingView& view, IndexSpan rows, const ColumnMoments& moments) {
  const std::size_t columns = moments.means.size();
  const std::vector<double> scales = inverse_roots(moments.variances);
  const auto n = static_cast<double>(rows.size());
  double trace = 0;
  double fourth_powers = 0;
  std::vector<float> values(columns);
  for (const std::size_t row : rows) {
    view.features().copy_row(row, values.data());
    double norm = 0;
    for (std::size_t column = 0; column < columns; ++column)
      norm += std::pow((values[column] - moments.means[column]) * scales[column], 2);
    trace += norm / n;
    fourth_powers += norm * norm / n;
  }
  Scatter scatter(rows.size(), columns);
  scatter.add(view.features(), rows, std::vector<float>(view.size(), 1), moments.means, 1);
  const double squares = squared_gram_norm(std::move(scatter).finish(scales)) / (n * n);
  const double distance = squares - trace * trace / static_cast<double>(columns);
  return distance > 0 ? std::clamp((fourth_powers - squares) / n / distance, 0.0, 1.0) : 0;
}

/// The covariance within classes is Z'Z plus a diagonal, where Z has the scaled deviations.
class Discriminant {
 public:
  Discriminant(const TrainingView& view, const Value& shrinkage)
      : view_(view),
        columns_(view.features().columns()),
        rows_(view.rows_by_class()),
        moments_(view),
        diagonal_(columns_),
        pooled_(columns_) {
    for (std::size_t label = 0; label < rows_.size(); ++label) {
      const ColumnMoments& moments = moments_.classes[label];
      add_class(prior_of(label), moments.variances, shrinkage.text == "auto",
                shrinkage.text == "auto" ? estimate_shrinkage(view, rows_[label], moments) : shrinkage.real);
    }
    is_shrunk_ = std::ranges::any_of(diagonal_, [](double value) { return value > 0; });
    // Without shrinkage scikit-learn's estimate is the unbiased one.
    const auto rows = static_cast<double>(view.size());
    if (shrinkage.text == "none")
      std::ranges::fill(kept_, rows / std::max(rows - static_cast<double>(rows_.size()), 1.0));
  }

  [[nodiscard]] std::vector<LinearFunction> logits() const {
    const std::vector<double> scales = inverse_roots(is_shrunk_ ? diagonal_ : pooled_);
    std::vector<double> centre(columns_);
    for (std::size_t label = 0; label < rows_.size(); ++label) {
      for (std::size_t column = 0; column < columns_; ++column)
        centre[column] += prior_of(label) * moments_.classes[label].means[column];
    }

    Scatter scatter(view_.size(), columns_);
    DenseMatrix offsets(rows_.size(), columns_);
    for (std::size_t label = 0; label < rows_.size(); ++label) {
      scatter.add(view_.features(), rows_[label], view_.weights, moments_.classes[label].means,
                  kept_[label] / moments_.total_weight);
      for (std::size_t column = 0; column < columns_; ++column)
        offsets[label][column] = (moments_.classes[label].means[column] - centre[column]) * scales[column];
    }
    constexpr double kCollinear = 1e-8;
    const DenseMatrix solved =
        solve_gram(std::move(scatter).finish(scales), is_shrunk_ ? 1 : 0, kCollinear, offsets);
    std::vector<LinearFunction> functions(rows_.size(), LinearFunction(columns_ + 1));
    for (std::size_t label = 0; label < rows_.size(); ++label) {
      LinearFunction& function = functions[label];
      std::ranges::transform(scales, std::span(solved[label], columns_), function.begin(), std::multiplies());
      function.back() = std::log(prior_of(label)) -
                        (dot(centre, function) + dot(moments_.classes[label].means, function)) / 2;
    }
    return functions;
  }

 private:
  [[nodiscard]] double prior_of(std::size_t label) const {
    return moments_.classes[label].weight / moments_.total_weight;
  }

  /// A fixed amount shrinks towards the mean variance. An estimated one does so on standardized columns.
  void add_class(double prior, const std::vector<double>& variances, bool is_standardized, double amount) {
    const double level = is_standardized ? static_cast<double>(columns_ - std::ranges::count(variances, 0.0))
                                         : std::accumulate(variances.begin(), variances.end(), 0.0);
    for (std::size_t column = 0; column < columns_; ++column) {
      const double unit = is_standardized && variances[column] > 0 ? variances[column] : 1;
      diagonal_[column] += prior * amount * unit * level / static_cast<double>(columns_);
      pooled_[column] += prior * variances[column];
    }
    kept_.push_back(1 - amount);
  }

  const TrainingView& view_;
  std::size_t columns_;
  std::vector<Indices> rows_;
  ClassMoments moments_;
  std::vector<double> kept_;  // Of each class's own covariance.
  std::vector<double> diagonal_;
  std::vector<double> pooled_;
  bool is_shrunk_ = false;
};

class LinearDiscriminant : public Classifier {
 public:
  explicit LinearDiscriminant(const Parameters& parameters) : shrinkage_(parameters.at("shrinkage")) {}

  [[nodiscard]] double cost(const Shape& given) const override {
    const Shape shape = with_used_columns(given);
    require_memory(Scatter::bytes_for(shape.rows, shape.columns), "'lda'");
    const double order = std::min(shape.rows, shape.columns);
    return 5e-5 + shape.rows * shape.columns * (5e-9 + 3e-11 * order) + 3e-10 * order * order * order;
  }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& given,
                                       const FitOptions& /*options*/) const override {
    return fit_on_used_columns(given, [&](const TrainingView& view) {
      return softmax_model(Discriminant(view, shrinkage_).logits());
    });
  }

  Value shrinkage_;
};

}  // namespace

Method lda_method() {
  return {
      .name = "lda",
      .kind = "classifier",
      .version = 2,
      .summary =
          "Linear discriminant analysis. Directions without variance, as between collinear columns, are left "
          "out.",
      .citation = "Fisher 1936, Annals of Eugenics 7:179",
      .capabilities = {.supervised = true, .probabilities = true},
      .parameters = {Parameter::real(
                         "shrinkage", "none",
                         "Of the covariance towards a diagonal. `auto` is Ledoit and Wolf's estimate.")
                         .between(0, 1)
                         .or_words({"none", "auto"})},
      .make = construct<LinearDiscriminant>,
  };
}

}  // namespace seqsweep
