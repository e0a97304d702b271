#include "methods/encoders/words.hpp"
#include "seqsweep/encoder.hpp"
#include "seqsweep/registry.hpp"
#include "seqsweep/serialization.hpp"
#include "seqsweep/splitter.hpp"

namespace seqsweep {
namespace {

/// The weight of each class that has each word at each position. It works on one-hot words, so it shares
/// their checks, padding and cache.
struct Propensities : Transform {
  TransformPointer one_hot;
  std::size_t words = 0;
  std::vector<std::string> class_names;
  std::vector<double> weights;  // By class, and then by one-hot column.
  std::vector<double> totals;   // By class, and then by position.

  [[nodiscard]] std::size_t classes() const { return class_names.size(); }
  [[nodiscard]] std::size_t positions() const { return totals.size() / classes(); }
  [[nodiscard]] std::size_t outputs() const { return classes() == 2 ? 1 : classes(); }
  [[nodiscard]] FeatureData blank(std::size_t rows) const {
    return {Storage::reals, rows, outputs() * positions()};
  }

  /// A sign of -1 takes the rows out again.
  void add(const TrainingView& view, IndexSpan rows, double sign) {
    for (const std::size_t row : rows) {
      const std::size_t first = view.labels[row] * positions();
      view.features().for_each_nonzero(row, [&](std::size_t column, float /*value*/) {
        weights[first * words + column] += sign * view.weights[row];
        totals[first + column / words] += sign * view.weights[row];
      });
    }
  }

  void encode(const FeatureMatrix& bits, IndexSpan rows, FeatureData& output) const {
    const std::size_t count = positions();
    const auto share = [](double part, double whole) { return whole > 1e-9 ? part / whole : 0; };
    for (const std::size_t row : rows) {
      bits.for_each_nonzero(row, [&](std::size_t column, float /*value*/) {
        const std::size_t position = column / words;
        double all_weight = 0;
        double all_total = 0;
        for (std::size_t label = 0; label < classes(); ++label) {
          all_weight += weights[label * count * words + column];
          all_total += totals[label * count + position];
        }
        for (std::size_t i = 0, label = classes() - outputs(); i < outputs(); ++i, ++label) {
          const double weight = weights[label * count * words + column];
          const double total = totals[label * count + position];
          output.put(
              row, i * count + position,
              static_cast<float>(share(weight, total) - share(all_weight - weight, all_total - total)));
        }
      });
    }
  }

  [[nodiscard]] FeatureMatrix apply(const Records& records) const override {
    FeatureData output = blank(records.size());
    encode(one_hot->apply(records), all_indices(records.size()), output);
    return FeatureMatrix(std::move(output));
  }

  ColumnNames describe(const ColumnNames& /*input*/, Findings& /*findings*/) const override {
    return [names = class_names, first = classes() - outputs(), count = positions()](std::size_t column) {
      return fmt::format("pstnp:{}@{}", names[first + column / count], column % count + 1);
    };
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Transform>(archive, *this, one_hot, words, class_names, weights, totals);
  }
};

class Pstnp : public Step {
 public:
  explicit Pstnp(const Parameters& parameters)
      : words_(word_count(parameters.count("k"))),
        folds_(static_cast<std::size_t>(parameters.real_or("folds", 0))) {
    Value table = parameters.table().without("folds");
    table.set("method", "one_hot");
    one_hot_ = make<Encoder>(table);
  }

  [[nodiscard]] FittedStep fit(const TrainingView& view, Seed seed) const override {
    const FittedStep bits = one_hot_->fit(view, seed);
    auto all = std::make_shared<Propensities>();
    all->one_hot = bits.transform;
    all->words = words_;
    all->class_names.assign(view.class_names.begin(), view.class_names.end());
    all->weights.resize(view.class_count * bits.output.features().columns());
    all->totals.resize(all->weights.size() / words_);
    all->add(bits.output, all_indices(view.size()), 1);

    // A row that had counted itself would look unlike any test row, and give its label away.
    Propensities rest = *all;
    FeatureData output = rest.blank(view.size());
    for (const Indices& part : parts(view, seed)) {
      rest.add(bits.output, part, -1);
      rest.encode(bits.output.features(), part, output);
      rest.add(bits.output, part, 1);
    }
    return {all, view.with_features(FeatureMatrix(std::move(output)))};
  }

  double plan(const Dataset& data, Shape& shape) const override {
    const double seconds = one_hot_->plan(data, shape);
    shape.columns *= (shape.classes > 2 ? shape.classes : 1) / static_cast<double>(words_);
    shape.channels = 1;
    shape.cell_cost = 1;
    return seconds + 2e-8 * shape.cells();
  }

 private:
  [[nodiscard]] std::vector<Indices> parts(const TrainingView& view, Seed seed) const {
    if (folds_ > 0) return deal_rows(view.labels, view.groups, std::vector(folds_, 1.0), seed);
    std::vector<Indices> rows(view.size());
    for (std::uint32_t row = 0; row < rows.size(); ++row) rows[row] = {row};
    return rows;
  }

  std::size_t words_;
  std::size_t folds_;  // Zero to leave out one row at a time.
  StepPointer one_hot_;
};

}  // namespace

Method pstnp_method() {
  return {
      .name = "pstnp",
      .kind = "encoder",
      .summary =
          "At each position, how much more often the word there occurs in the second class than in the "
          "first. With more "
          "classes, each against the rest. Training rows are encoded from other folds, so that they look "
          "like test rows.",
      .capabilities = {.supervised = true, .positional = true},
      .parameters = {Parameter::integer("k", 3, "Word length.").between(1, 6),
                     Parameter::integer("folds", 5,
                                        "`leave_one_out` is iLearnPlus's rule. It lets a classifier read "
                                        "each training row's label from its values, so it learns badly.")
                         .between(2, 1000)
                         .or_words({"leave_one_out"})},
      .make = construct<Pstnp>,
  };
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(Propensities, "pstnp")
