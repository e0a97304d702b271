#include "methods/selectors/ranking_selector.hpp"

#include "seqsweep/cache.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {

RankingSelector::RankingSelector(const Parameters& parameters)
    : Selector(parameters),
      keep_(parameters.at("keep")),
      ranking_identity_(method_identity(kKind, parameters.table().without("keep"))) {}

std::vector<Parameter> RankingSelector::with_keep(std::vector<Parameter> own) {
  own.insert(own.begin(),
             Parameter::count_or_share(
                 "keep", "all", "How many of the best columns to keep, at most. A share is rounded up.")
                 .or_words({"all"}));
  return own;
}

std::size_t RankingSelector::kept(const Value& keep, std::size_t columns) {
  const auto all = static_cast<double>(columns);
  if (keep.is_text()) return columns;
  // Less a little, so that 0.1 of 30 is 3 although their product is just above it.
  return static_cast<std::size_t>(
      std::min(keep.type == Value::Type::real ? std::ceil(keep.real * all - 1e-9) : keep.real, all));
}

Selector::Selection RankingSelector::select(const TrainingView& view, Seed seed) const {
  const auto ranking = cached(digest_of("ranked", ranking_identity_, view.fingerprint(), seed.value),
                              [&] { return Selection{rank(view, seed)}; });
  const IndexSpan best = IndexSpan(ranking->columns).first(kept(keep_, ranking->columns.size()));
  return {{best.begin(), best.end()}};
}

double RankingSelector::plan(const Dataset& /*data*/, Shape& shape) const {
  const double seconds = cost(shape);
  shape.columns = static_cast<double>(kept(keep_, static_cast<std::size_t>(shape.columns)));
  return seconds;
}

Indices RankingSelector::by_score(std::vector<double> scores) {
  std::ranges::replace_if(
      scores, [](double score) { return std::isnan(score); }, -std::numeric_limits<double>::infinity());
  Indices order = all_indices(scores.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t column) { return scores[column]; });
  return order;
}

}  // namespace seqsweep
