// Selectors that judge each column by its means and variances.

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

template <class Filter>
Method filter_method(const char* name, const char* summary) {
  return {.name = name,
          .kind = "selector",
          .summary = summary,
          .capabilities = {.supervised = true},
          .parameters = RankingSelector::with_keep(),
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

}  // namespace seqsweep
