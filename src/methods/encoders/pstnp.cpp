#include <bit>
#include <optional>

#include "data/copy_records.hpp"
#include "methods/encoders/words.hpp"
#include "seqsweep/encoder.hpp"
#include "seqsweep/registry.hpp"
#include "seqsweep/serialization.hpp"
#include "seqsweep/splitter.hpp"

namespace seqsweep {
namespace {

/// The one-hot words of some records. Those of the fitted length are read off their bases, which is far
/// faster. Others go through the encoder, which pads, crops or refuses them.
class PlacedWords {
 public:
  PlacedWords(const Records& records, const Transform& one_hot, std::size_t words, std::size_t positions)
      : sequences_(records.sequences), word_bits_(std::countr_zero(words)) {
    for (std::size_t row = 0; row < records.size() && !bits_; ++row) {
      if (sequences_[row].size() != positions + word_bits_ / 2 - 1) bits_ = one_hot.apply(records);
    }
  }

  /// Calls `visit(position, column)`.
  void for_each(std::size_t row, auto visit) const {
    const std::size_t shift = word_bits_;
    if (bits_)
      return bits_->for_each_nonzero(
          row, [&](std::size_t column, float /*value*/) { visit(column >> shift, column); });
    for_each_word(sequences_[row], shift / 2, [&](std::size_t position, std::uint64_t word) {
      visit(position, position << shift | word);
    });
  }

 private:
  const Sequences& sequences_;
  std::size_t word_bits_;
  std::optional<FeatureMatrix> bits_;
};

/// The weight of each class that has each word at each position.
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

  [[nodiscard]] PlacedWords words_of(const Records& records) const {
    return {records, *one_hot, words, positions()};
  }

  /// A sign of -1 takes the rows out again.
  void add(const TrainingView& view, const PlacedWords& placed, IndexSpan rows, double sign) {
    const std::size_t count = positions();
    for (const std::size_t row : rows) {
      double* const own_totals = &totals[view.labels[row] * count];
      double* const own_weights = &weights[view.labels[row] * count * words];
      placed.for_each(row, [=, weight = sign * view.weights[row]](std::size_t position, std::size_t column) {
        own_weights[column] += weight;
        own_totals[position] += weight;
      });
    }
  }

  /// The column's share in one class, less its share in the others.
  [[nodiscard]] float contrast(std::size_t label, std::size_t position, std::size_t column) const {
    const std::size_t count = positions();
    const auto share = [](double part, double whole) { return whole > 1e-9 ? part / whole : 0; };
    double all_weight = 0;
    double all_total = 0;
    for (std::size_t other = 0; other < classes(); ++other) {
      all_weight += weights[other * count * words + column];
      all_total += totals[other * count + position];
    }
    const double weight = weights[label * count * words + column];
    const double total = totals[label * count + position];
    return static_cast<float>(share(weight, total) - share(all_weight - weight, all_total - total));
  }

  void encode(const PlacedWords& placed, IndexSpan rows, FeatureData& output) const {
    const std::size_t count = positions();
    // With more rows than words, it pays to work out every column beforehand.
    std::vector<float> table(rows.size() > words ? count * words : 0);
    for (std::size_t i = 0, label = classes() - outputs(); i < outputs(); ++i, ++label) {
      for (std::size_t column = 0; column < table.size(); ++column)
        table[column] = contrast(label, column / words, column);
      for (const std::size_t row : rows) {
        float* const values = &output.reals[row * output.stride + i * count];
        if (table.empty()) {
          placed.for_each(row, [&](std::size_t position, std::size_t column) {
            values[position] = contrast(label, position, column);
          });
        } else {
          placed.for_each(
              row, [&](std::size_t position, std::size_t column) { values[position] = table[column]; });
        }
      }
    }
  }

  [[nodiscard]] FeatureMatrix apply(const Records& records) const override {
    FeatureData output = blank(records.size());
    encode(words_of(records), all_indices(records.size()), output);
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
    // One record is enough to settle the length.
    TrainingView first = view.take_rows(Indices{0});
    first.records = copy_records(view.records, Indices{0});
    const FittedStep bits = one_hot_->fit(first, seed);
    auto all = std::make_shared<Propensities>();
    all->one_hot = bits.transform;
    all->words = words_;
    all->class_names.assign(view.class_names.begin(), view.class_names.end());
    all->weights.resize(view.class_count * bits.output.features().columns());
    all->totals.resize(all->weights.size() / words_);
    const PlacedWords placed = all->words_of(view.records);
    all->add(view, placed, all_indices(view.size()), 1);

    // A row that had counted itself would look unlike any test row, and give its label away.
    Propensities rest = *all;
    FeatureData output = rest.blank(view.size());
    for (const Indices& part : parts(view, seed)) {
      rest.add(view, placed, part, -1);
      rest.encode(placed, part, output);
      if (part.size() > words_) {
        rest = *all;
      } else {
        rest.add(view, placed, part, 1);
      }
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
      .version = 2,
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
