#include "methods/selectors/ranking_selector.hpp"
#include "methods/trees/ranked_columns.hpp"
#include "numeric/moments.hpp"
#include "numeric/products.hpp"

namespace seqsweep {
namespace {

/// The weight of one class at one value of a column.
struct Entry {
  float value;
  std::uint32_t label;
  double weight;
};

using Entries = std::vector<Entry>;

/// Each of these three calls `visit(column, entries)` for every column, with entries that ascend by value.
void for_each_bit_column(const TrainingView& view, auto visit) {
  const std::vector<double> class_weights = view.class_weights();
  std::vector<std::vector<double>> ones;
  for (const Indices& rows : view.rows_by_class())
    add_rows(view.features(), rows, view.weights.data(),
             ones.emplace_back(padded(view.features().columns())).data());
  Entries entries;
  for (std::size_t column = 0; column < view.features().columns(); ++column) {
    entries.clear();
    for (std::uint32_t label = 0; label < ones.size(); ++label)
      entries.push_back({0, label, class_weights[label] - ones[label][column]});
    for (std::uint32_t label = 0; label < ones.size(); ++label)
      entries.push_back({1, label, ones[label][column]});
    visit(column, entries);
  }
}

void for_each_dense_column(const TrainingView& view, auto visit) {
  const RankedColumns ranked(view.features());
  const std::size_t classes = view.class_count;
  Entries entries;
  for (std::size_t column = 0; column < ranked.columns.size(); ++column) {
    entries.clear();
    for (const float value : ranked.columns[column].values) {
      for (std::uint32_t label = 0; label < classes; ++label) entries.push_back({value, label, 0});
    }
    const std::uint32_t* ranks = &ranked.ranks[column * ranked.rows];
    for (std::size_t row = 0; row < ranked.rows; ++row)
      entries[ranks[row] * classes + view.labels[row]].weight += view.weights[row];
    visit(column, entries);
  }
}

/// The zeros of a class stand as one entry.
void for_each_sparse_column(const TrainingView& view, auto visit) {
  const std::vector<double> class_weights = view.class_weights();
  const FeatureMatrix by_column = transposed(view.features());
  Entries entries;
  for (std::size_t column = 0; column < by_column.rows(); ++column) {
    entries.clear();
    for (std::uint32_t label = 0; label < view.class_count; ++label)
      entries.push_back({0, label, class_weights[label]});
    by_column.for_each_nonzero(column, [&](std::size_t row, float value) {
      entries[view.labels[row]].weight -= view.weights[row];
      entries.push_back({value, view.labels[row], view.weights[row]});
    });
    std::ranges::sort(entries, {}, &Entry::value);
    visit(column, entries);
  }
}

class MutualInformation : public RankingSelector {
 public:
  explicit MutualInformation(const Parameters& parameters)
      : RankingSelector(parameters), bins_(parameters.count("bins")) {}

  [[nodiscard]] double cost(const Shape& shape) const override { return 6e-9 * shape.cells(); }

  [[nodiscard]] Indices rank(const TrainingView& view, Seed /*seed*/) const override {
    const std::vector<double> class_weights = view.class_weights();
    std::vector<double> scores(view.features().columns());
    const auto score = [&](std::size_t column, Entries& entries) {
      std::erase_if(entries, [](const Entry& entry) { return entry.weight < 1e-9; });
      scores[column] = information(entries, class_weights);
    };
    const Storage storage = view.features().storage();
    if (storage == Storage::bits) for_each_bit_column(view, score);
    if (view.features().is_dense()) for_each_dense_column(view, score);
    if (storage == Storage::sparse) for_each_sparse_column(view, score);
    return by_score(std::move(scores));
  }

 private:
  /// Each value has a bin of its own if there are few. Otherwise the bins have equal weight, as far as ties
  /// allow.
  [[nodiscard]] double information(const std::vector<Entry>& sorted,
                                   const std::vector<double>& class_weights) const {
    const double total = std::accumulate(class_weights.begin(), class_weights.end(), 0.0);
    const auto ends_run = [&](std::size_t i) {
      return i + 1 == sorted.size() || sorted[i + 1].value != sorted[i].value;
    };
    const bool has_few_values = indices_where(sorted.size(), ends_run).size() <= bins_;
    const auto quantile = [&](double weight) {
      return std::floor(weight / total * static_cast<double>(bins_) + 1e-9);
    };
    std::vector<double> bin(class_weights.size());
    double before = 0;
    double seen = 0;
    double sum = 0;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      bin[sorted[i].label] += sorted[i].weight;
      seen += sorted[i].weight;
      if (!ends_run(i) || (!has_few_values && quantile(seen) == quantile(before) && i + 1 < sorted.size()))
        continue;
      for (std::size_t label = 0; label < bin.size(); ++label) {
        if (bin[label] > 0)
          sum += bin[label] * std::log(bin[label] * total / (class_weights[label] * (seen - before)));
        bin[label] = 0;
      }
      before = seen;
    }
    return sum / total;
  }

  std::size_t bins_;
};

}  // namespace

Method mutual_information_method() {
  return {
      .name = "mutual_information",
      .kind = "selector",
      .version = 2,
      .summary = "Ranks by the mutual information between a column and the class.",
      .capabilities = {.supervised = true},
      .parameters = RankingSelector::with_keep(
          {Parameter::integer("bins", 10,
                              "A column with more distinct values is cut into this many bins of equal size.")
               .at_least(2)}),
      .make = construct<MutualInformation>,
  };
}

}  // namespace seqsweep
