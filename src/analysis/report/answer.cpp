#include "analysis/report/answer.hpp"

#include "analysis/permutation_test.hpp"
#include "analysis/summary.hpp"

namespace seqsweep {
namespace {

using Entry = Leaderboard::Entry;

std::string interval_text(double low, double high) {
  if (std::isnan(low)) return "";
  return fmt::format(" (95% interval {} to {})", round_for_people(low), round_for_people(high));
}

std::string p_text(double p) {
  if (std::isnan(p)) return "p undefined";
  return p < 1e-4 ? "p < 0.0001" : fmt::format("p = {:.2g}", p);
}

std::string lead_text(const Entry& other) {
  const TestResult& lead = other.lead.value();
  if (!lead.obstacle.empty())
    return fmt::format("Its test against {} is {}.", other.trial->name, lead.obstacle);
  const bool is_overruled = lead.p_adjusted < kSignificance && !lead.is_significant();
  return fmt::format(
      "It {} {} by {}{}. That is {}significant by {}{}: adjusted {}{}.",
      lead.difference < 0 ? "trails" : "leads", other.trial->name,
      round_for_people(std::abs(lead.difference)),
      lead.difference < 0 ? interval_text(-lead.high, -lead.low) : interval_text(lead.low, lead.high),
      lead.is_significant() ? "" : "not ", is_overruled ? "the interval, though it is by " : "",
      describe_test(lead.test), p_text(lead.p_adjusted),
      std::isnan(lead.p_wilcoxon) ? ""
                                  : fmt::format(" (Wilcoxon, uncorrected: {})", p_text(lead.p_wilcoxon)));
}

bool is_beaten(const Entry& entry) {
  return entry.lead && entry.lead->is_significant() && entry.lead->direction > 0;
}

std::string rivals_text(const Leaderboard& board) {
  std::string text = lead_text(board.entries[board.rivals[1]]);
  if (board.rivals.size() == 2) return text;
  const auto beaten =
      std::ranges::count_if(board.rivals, [&](std::size_t place) { return is_beaten(board.entries[place]); });
  return text + fmt::format(" It is significantly ahead of {} of the {} other pipelines.", beaten,
                            board.rivals.size() - 1);
}

std::string controls_text(const Leaderboard& board) {
  std::vector<std::string> figures;
  for (const std::uint32_t place : board.controls) {
    const Entry& control = board.entries[place];
    figures.push_back(
        fmt::format("{} scores {}", control.trial->name, round_for_people(control.estimate.mean)));
  }
  const bool beats_all =
      std::ranges::all_of(board.controls, [&](std::size_t place) { return is_beaten(board.entries[place]); });
  return fmt::format("The winner {} every control: {}. {}", beats_all ? "beats" : "is not shown to beat",
                     fmt::join(figures, ", "), lead_text(board.entries[board.controls.front()]));
}

}  // namespace

std::string describe_test(std::string_view test) {
  if (test == "corrected_t") return "the corrected t test";
  if (test == "mcnemar") return "McNemar's exact test";
  return test == "delong" ? "DeLong's test" : "a paired bootstrap test";
}

std::vector<std::string> answer_for(const Leaderboard& board) {
  const std::string& metric = board.protocol.metric;
  const Entry* winner = board.winner();
  if (winner == nullptr)
    return {fmt::format("No pipeline has a figure for {} on {}.", metric, board.data.name)};
  const ScoredTrial& best = *winner->trial;
  std::vector<std::string> points{fmt::format(
      "{} {} on {}, with {} {}{}.", best.name, board.rivals.size() > 1 ? "is best" : "stands alone",
      board.data.name, metric, round_for_people(winner->estimate.mean),
      interval_text(winner->estimate.low, winner->estimate.high))};
  if (best.is_optimistic())
    points.emplace_back("That figure is optimistic: every pipeline here was fitted on all records first.");
  if (board.rivals.size() > 1) points.push_back(rivals_text(board));
  if (!board.controls.empty()) points.push_back(controls_text(board));
  if (!best.shuffled.empty()) {
    const TestResult chance = permutation_test(best, metric, Alternative::greater);
    points.push_back(fmt::format("Against {} refits on shuffled labels, it is ahead by {}: {}.", chance.n,
                                 round_for_people(chance.difference), p_text(chance.p)));
  }
  if (!board.leaky.empty()) {
    const Entry& leaky = board.entries[board.leaky.front()];
    points.push_back(fmt::format("{} scores {}, but has seen its test rows and cannot win.",
                                 leaky.trial->name, round_for_people(leaky.estimate.mean)));
  }
  if (const TableCell published = published_figure(best, metric); std::holds_alternative<double>(published))
    points.push_back(fmt::format("The published figure for {} is {}.", best.name,
                                 round_for_people(std::get<double>(published))));
  return points;
}

std::vector<std::string> answer_for(const Standings& standings, const Friedman& friedman) {
  const std::vector<double>& ranks = friedman.mean_ranks();
  Indices order = all_indices(ranks.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return ranks[i]; });
  const double first = ranks[order[0]];
  const double critical = friedman.critical_difference();
  const bool is_any_different = friedman.p() < kSignificance;
  const auto beaten =
      std::ranges::count_if(ranks, [&](double rank) { return is_any_different && rank - first > critical; });
  std::vector<std::string> points{
      fmt::format(
          "{} ranks best on {} over {} data sets ({}), with a mean rank of {:.2f} among {} pipelines.",
          standings.contenders[order[0]].name, standings.metric, standings.scores.size(),
          standings.evaluation, first, ranks.size()),
      fmt::format("{} follows at {:.2f}. Friedman's test finds {} difference among the pipelines: {}.",
                  standings.contenders[order[1]].name, ranks[order[1]], is_any_different ? "a" : "no",
                  p_text(friedman.p())),
      fmt::format("By Nemenyi's test, which takes a gap of {:.2f} ranks, the best is significantly ahead of "
                  "{} of the {} others.",
                  critical, beaten, ranks.size() - 1)};
  if (!standings.left_out.empty())
    points.push_back(fmt::format("Not ranked, for lack of a figure on some data set: {}.",
                                 fmt::join(standings.left_out, ", ")));
  return points;
}

}  // namespace seqsweep
