#include "analysis/report/report.hpp"

#include "analysis/estimates.hpp"
#include "analysis/report/answer.hpp"
#include "analysis/report/figures.hpp"
#include "analysis/report/methods_paragraph.hpp"
#include "analysis/report/page.hpp"

namespace seqsweep {
namespace {

using Json = nlohmann::json;

Json describe_entry(const Leaderboard::Entry& entry) {
  const ScoredTrial& trial = *entry.trial;
  Json row{{"name", trial.name},
           {"table", trial.table_name()},
           {"label", settings_label(trial.pipeline->factors)},
           {"control", trial.is_control},
           {"optimistic", trial.is_optimistic()},
           {"obstacle", trial.obstacle()},
           {"n", trial.scores.units.size()},
           {"mean", entry.estimate.mean},
           {"low", entry.estimate.low},
           {"high", entry.estimate.high},
           {"published", Json::object()}};
  std::vector<std::string> metrics{"accuracy",    "mcc",         "auroc",     "auprc",
                                   "sensitivity", "specificity", "n_features"};
  for (const auto& [metric, value] : trial.pipeline->published) {
    row["published"][metric] = value;
    metrics.push_back(metric);
  }
  for (const std::string& metric : metrics) row["metrics"][metric] = estimate_over_folds(trial, metric).mean;
  if (entry.lead) {
    row["lead"] = {{"difference", entry.lead->difference},
                   {"p", entry.lead->p_adjusted},
                   {"wilcoxon", entry.lead->p_wilcoxon},
                   {"significant", entry.lead->is_significant()}};
  }
  return row;
}

Json describe_family(const Leaderboard& board) {
  Json family = figure_data(board);
  family.update({{"data", board.data.name},
                 {"evaluation", board.protocol.evaluation},
                 {"metric", board.protocol.metric},
                 {"classes", board.data.class_names},
                 {"positive", board.data.positive},
                 {"rivals", board.rivals},
                 {"controls", board.controls},
                 {"answer", answer_for(board)},
                 {"methods", methods_paragraph(board)}});
  for (const Leaderboard::Entry& entry : board.entries) family["entries"].push_back(describe_entry(entry));
  return family;
}

Json describe_rankings(const std::vector<Family>& families) {
  const auto may_win = [](const Contender& contender) {
    return !contender.is_optimistic() && !contender.variants.begin()->second->is_control;
  };
  Json rankings = Json::array();
  for (const Standings& standings : standings_of(families, "", "", may_win)) {
    const Friedman friedman(standings.scores);
    Json& ranking = rankings.emplace_back(Json{{"evaluation", standings.evaluation},
                                               {"answer", answer_for(standings, friedman)},
                                               {"ranks", friedman.mean_ranks()},
                                               {"critical", friedman.critical_difference()}});
    for (const Contender& contender : standings.contenders) ranking["names"].push_back(contender.name);
  }
  return rankings;
}

/// Without any `<`, so that no text can end the element that holds it.
std::string results_as_json(const ScoredTrials& scored) {
  const std::vector<Family> families = scored.families();
  Json results{{"notes", scored.caveats()},
               {"rankings", describe_rankings(families)},
               {"families", Json::array()},
               {"runs", Json::array()}};
  for (const Family& family : families) results["families"].push_back(describe_family(Leaderboard(family)));
  for (const ScoredTrials::Store& store : scored.stores()) {
    const std::string name = std::filesystem::path(store.name).filename();
    results["stores"].push_back(name);
    for (Json& run : worker_data(*store.results, name)) results["runs"].push_back(std::move(run));
  }
  std::string text;
  for (const char letter : results.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text;
}

}  // namespace

void write_report(const ScoredTrials& scored, const std::function<void(std::string_view)>& write) {
  constexpr std::string_view kSlot = "%RESULTS%";
  const std::string_view text = report_page();
  const std::size_t slot = text.find(kSlot);
  write(text.substr(0, slot));
  write(results_as_json(scored));
  write(text.substr(slot + kSlot.size()));
}

}  // namespace seqsweep
