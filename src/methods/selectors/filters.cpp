// Selectors that judge each column by itself.

#include "methods/class_moments.hpp"
#include "methods/selectors/ranking_selector.hpp"

namespace seqsweep {
namespace {

using Class = ClassMoments::Class;

double f_score(const ClassMoments& moments, std::size_t column) {
  const double centre = moments.mean(column);
  return moments.sum([&](const Class& one) { return std::pow(one.means[column] - centre, 2); }) /
         moments.sum([&](const Class& one) {
           return one.variances[column] * one.rows / std::max(one.rows - 1, 1.0);
         });
}

/// The degrees of freedom are the same for every column, and so are left out.
double anova(const ClassMoments& moments, std::size_t column) {
  return moments.between(column) / moments.within(column);
}

double chi2(const ClassMoments& moments, std::size_t column) {
  return moments.between(column) / moments.mean(column);
}

template <double (*kScore)(const ClassMoments&, std::size_t)>
struct MomentFilter : RankingSelector {
  using RankingSelector::RankingSelector;

  [[nodiscard]] Indices rank(const TrainingView& view, Seed /*seed*/) const override {
    if (kScore == chi2 && has_negative(view.features()))
      throw std::domain_error("chi2 cannot take negative features; use anova, or scale = \"minmax\"");
    const ClassMoments moments(view);
    std::vector<double> scores(view.features().columns());
    for (std::size_t column = 0; column < scores.size(); ++column) scores[column] = kScore(moments, column);
    return by_score(std::move(scores));
  }
};

class MutualInformation : public RankingSelector {
 public:
  explicit MutualInformation(const Parameters& parameters)
      : RankingSelector(parameters), bins_(parameters.count("bins")) {}

  [[nodiscard]] double cost(const Shape& shape) const override { return 3e-8 * shape.cells(); }

  [[nodiscard]] Indices rank(const TrainingView& view, Seed /*seed*/) const override {
    const std::vector<double> class_weights = view.class_weights();
    const FeatureMatrix by_column = transposed(view.features());
    std::vector<double> scores(by_column.rows());
    std::vector<Entry> entries;
    for (std::size_t column = 0; column < scores.size(); ++column) {
      // The zeros of a class stand as one entry.
      entries.clear();
      for (std::uint32_t label = 0; label < view.class_count; ++label)
        entries.push_back({0, label, class_weights[label]});
      by_column.for_each_nonzero(column, [&](std::size_t row, float value) {
        entries[view.labels[row]].weight -= view.weights[row];
        entries.push_back({value, view.labels[row], view.weights[row]});
      });
      std::erase_if(entries, [](const Entry& entry) { return entry.weight < 1e-9; });
      std::ranges::sort(entries, {}, &Entry::value);
      scores[column] = information(entries, class_weights);
    }
    return by_score(std::move(scores));
  }

 private:
  struct Entry {
    float value;
    std::uint32_t label;
    double weight;
  };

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

template <class Filter>
Method filter_method(const char* name, const char* summary, std::vector<Parameter> own = {}) {
  return {.name = name,
          .kind = "selector",
          .summary = summary,
          .capabilities = {.supervised = true},
          .parameters = RankingSelector::with_keep(std::move(own)),
          .make = construct<Filter>};
}

}  // namespace

Method f_score_method() {
  return filter_method<MomentFilter<f_score>>("f_score",
                                              "Ranks by the squared distances of the class means from the "
                                              "overall mean, over the sum of the class variances.");
}

Method anova_method() {
  return filter_method<MomentFilter<anova>>("anova",
                                            "Ranks by the F statistic of a one-way analysis of variance.");
}

Method chi2_method() {
  return filter_method<MomentFilter<chi2>>(
      "chi2",
      "Ranks features that are not negative by the chi-squared statistic of their sums in each class.");
}

Method mutual_information_method() {
  return filter_method<MutualInformation>(
      "mutual_information", "Ranks by the mutual information between a column and the class.",
      {Parameter::integer("bins", 10,
                          "A column with more distinct values is cut into this many bins of equal size.")
           .at_least(2)});
}

}  // namespace seqsweep
