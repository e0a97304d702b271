#include "methods/selectors/ranking_selector.hpp"
#include "methods/svm/class_pairs.hpp"
#include "methods/svm/shrinking_svm.hpp"
#include "numeric/moments.hpp"
#include "seqsweep/checkpoint.hpp"

namespace seqsweep {
namespace {

class SvmRfe : public RankingSelector {
 public:
  explicit SvmRfe(const Parameters& parameters)
      : RankingSelector(parameters), c_(parameters.real("c")), step_(parameters.at("step")) {}

  [[nodiscard]] double cost(const Shape& shape) const override {
    const double rounds = step_.type == Value::Type::real ? std::log(shape.columns + 1) / step_.real
                                                          : shape.columns / step_.real;
    return rounds * (1e-5 + 5e-10 * shape.rows * (shape.rows + shape.columns));
  }

  [[nodiscard]] Indices rank(const TrainingView& view, Seed /*seed*/) const override {
    // An empty column has no weight and no effect, and sparse features are mostly such.
    const Indices used = used_columns(view.features());
    const FeatureMatrix features = view.features().take_columns(used);
    const std::vector<ClassPair> pairs = class_pairs(view, c_);
    Indices ranking = all_indices(used.size());
    std::size_t left = ranking.size();
    std::vector<ShrinkingSvm::State> states(pairs.size());
    Checkpoint checkpoint(digest_of("svm_rfe", c_, step_.to_toml(), view.fingerprint()));
    checkpoint.restore(ranking, left, states);
    std::vector<std::unique_ptr<ShrinkingSvm>> machines;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const ClassPair& pair = pairs[i];
      const auto [lowest, highest] = std::ranges::minmax_element(pair.signed_caps);
      if (!pair.rows.empty() && *lowest < 0 && *highest > 0)
        machines.push_back(make_shrinking_svm(features.take_rows(pair.rows), pair.signed_caps, states[i]));
    }
    while (left > 1) {
      Indices active(ranking.begin(), ranking.begin() + static_cast<std::ptrdiff_t>(left));
      std::ranges::sort(active);
      std::vector<double> squares(left);
      for (const auto& machine : machines) {
        std::ranges::transform(squares, machine->weights(active), squares.begin(),
                               [](double sum, double weight) { return sum + weight * weight; });
      }
      std::ranges::copy(take(active, by_score(std::move(squares))), ranking.begin());
      left -= std::max<std::size_t>(kept(step_, left), 1);
      checkpoint.save_when_due(ranking, left, states);
      // Rounds get slower as the classes cease to be separable.
      left -= checkpoint.work_to_skip(used.size() - left, used.size(), 12);
    }
    ranking = take(used, ranking);
    std::ranges::set_difference(all_indices(view.features().columns()), used, std::back_inserter(ranking));
    return ranking;
  }

 private:
  double c_;
  Value step_;
};

}  // namespace

Method svm_rfe_method() {
  return {
      .name = "svm_rfe",
      .kind = "selector",
      .version = 2,
      .summary =
          "Fits a linear SVM, removes the columns with the least squared weight, summed over class pairs, "
          "and repeats.",
      .citation = "Guyon, Weston, Barnhill and Vapnik 2002, Machine Learning 46:389",
      .capabilities = {.supervised = true},
      .parameters = RankingSelector::with_keep(
          {Parameter::count_or_share("step", 1,
                                     "Columns removed each round. A share is of those that are left."),
           Parameter::real("c", 1.0, "The SVM's cost of a margin error.").inside(0, 1e12)}),
      .make = construct<SvmRfe>,
  };
}

}  // namespace seqsweep
