#include <algorithm>
#include <cmath>

#include "base/memory.hpp"
#include "methods/class_moments.hpp"
#include "methods/softmax_model.hpp"
#include "methods/used_columns_model.hpp"
#include "numeric/dense_algebra.hpp"
#include "seqsweep/classifier.hpp"

namespace seqsweep {
namespace {

/// Writes a class's rows as deviations from its mean, each times `row_scale(row)` and its column's scale.
void write_deviations(const TrainingView& view, IndexSpan rows, const ColumnMoments& moments,
                      const std::vector<double>& column_scales, auto row_scale, double* target) {
  std::vector<float> values(column_scales.size());
  for (const std::size_t row : rows) {
    view.features().copy_row(row, values.data());
    const double scale = row_scale(row);
    for (std::size_t column = 0; column < values.size(); ++column)
      *target++ = (values[column] - moments.means[column]) * column_scales[column] * scale;
  }
}

std::vector<double> inverse_roots(std::vector<double> variances) {
  for (double& variance : variances) variance = variance > 0 ? 1 / std::sqrt(variance) : 0;
  return variances;
}

/// Ledoit and Wolf's (2004) estimate of the best shrinkage, on one class's standardized rows.
double estimate_shrinkage(const TrainingView& view, IndexSpan rows, const ColumnMoments& moments) {
  DenseMatrix z(rows.size(), moments.means.size());
  write_deviations(
      view, rows, moments, inverse_roots(moments.variances), [](std::size_t /*row*/) { return 1.0; }, z[0]);
  const auto n = static_cast<double>(z.rows);
  double trace = 0;
  double fourth_powers = 0;
  for (std::size_t row = 0; row < z.rows; ++row) {
    const double norm = dot({z[row], z.columns}, {z[row], z.columns});
    trace += norm / n;
    fourth_powers += norm * norm / n;
  }
  const double squares = squared_gram_norm(z) / (n * n);
  const double distance = squares - trace * trace / static_cast<double>(z.columns);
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

    DenseMatrix z(view_.size(), columns_);
    DenseMatrix offsets(rows_.size(), columns_);
    for (std::size_t label = 0, first = 0; label < rows_.size(); first += rows_[label++].size()) {
      const auto row_scale = [&](std::size_t row) {
        return std::sqrt(kept_[label] * view_.weights[row] / moments_.total_weight);
      };
      write_deviations(view_, rows_[label], moments_.classes[label], scales, row_scale, z[first]);
      for (std::size_t column = 0; column < columns_; ++column)
        offsets[label][column] = (moments_.classes[label].means[column] - centre[column]) * scales[column];
    }
    constexpr double kCollinear = 1e-8;
    const DenseMatrix solved = solve_gram(z, is_shrunk_ ? 1 : 0, kCollinear, offsets);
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
    require_memory(16 * shape.rows * shape.columns, "'lda'");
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
