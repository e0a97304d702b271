#include "analysis/report/methods_paragraph.hpp"

#include <set>

#include "analysis/report/answer.hpp"
#include "data/groups.hpp"
#include "experiment/job/toml_input.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

/// The job's tables before its pipelines, which may be many thousands.
Value settings_of(const Manifest& manifest) {
  const std::string_view text = manifest.resolved_job;
  return parse_toml(text.substr(0, text.find("\n[[pipeline]]\n")), "the store's job");
}

const Value& evaluation_in(const Value& settings, const std::string& name) {
  for (const Value& evaluation : settings.at("evaluation").items) {
    if (evaluation.at(evaluation.find("name") != nullptr ? "name" : "scheme").text == name) return evaluation;
  }
  throw std::runtime_error("the store's job lacks the evaluation " + name);
}

std::string describe_data(const Manifest::Data& data, const Value& settings) {
  std::vector<std::string> classes;
  for (std::uint32_t label = 0; label < data.class_names.size(); ++label)
    classes.push_back(
        fmt::format("{} of class {}", std::ranges::count(data.labels, label), data.class_names[label]));
  std::string text = fmt::format("The data set {} has {} records: {}.", data.name, data.labels.size(),
                                 fmt::join(classes, ", "));
  for (const Value& source : settings.at("data").items) {
    if (source.at("name").text == data.name && source.find("reduce") != nullptr)
      text += fmt::format(" These are left after each class was thinned at {:g}% identity.",
                          100 * source.at("reduce").real);
  }
  return text;
}

std::string describe_scheme(const Manifest::Data& data, const Manifest::Protocol& protocol) {
  const std::size_t folds = protocol.test_rows.front().size();
  const std::size_t tested = protocol.test_rows.front().front().size();
  std::string text = fmt::format("stratified {}-fold cross-validation", folds);
  if (protocol.scheme == "given") text = fmt::format("cross-validation over {} given folds", folds);
  if (protocol.scheme == "jackknife") text = "the jackknife";
  if (protocol.scheme == "holdout") text = fmt::format("a stratified hold-out of {} records", tested);
  if (protocol.scheme == "test_set") text = fmt::format("an independent test set of {} records", tested);
  if (protocol.test_rows.size() > 1) text += fmt::format(", repeated {} times", protocol.test_rows.size());
  text = fmt::format("Pipelines were evaluated by {}, all on the same splits.", text);
  const std::size_t left_out = data.labels.size() - data.training_count - tested;
  if (protocol.scheme == "test_set" && data.training_count > 0 && left_out > 0)
    text += fmt::format(" {} further test records share a group with a training record, and were not scored.",
                        left_out);
  return text;
}

std::string describe_groups(const Manifest::Protocol& protocol, const Value& evaluation) {
  std::vector<std::string> kinds;
  for (const Value& rule : evaluation.at("group").items) {
    if (rule.text == "identical") kinds.emplace_back("identical records");
    if (rule.text == "column") kinds.emplace_back("records of one given group");
    if (rule.text == "similar")
      kinds.emplace_back(
          "records that are identical, or match at 90% identity over half of the shorter one and 30 bases,");
  }
  if (kinds.empty())
    return "Related records were not kept together, so copies may fall on both sides of a split.";
  const GroupCounts counts = count_groups(protocol.groups);
  return fmt::format("In every split, {} stayed on one side ({} records in {} groups).",
                     fmt::join(kinds, " and "), counts.records, counts.groups);
}

std::string describe_methods(const Leaderboard& board, const Value& evaluation) {
  constexpr std::string_view kKey = "method = \"";
  std::set<std::string_view> names;
  std::set<std::string_view> presets;
  bool has_grid = false;
  bool has_optimistic = false;
  for (const Leaderboard::Entry& entry : board.entries) {
    has_grid = has_grid || entry.trial->pipeline->cell_labels.size() > 1;
    has_optimistic = has_optimistic || entry.trial->is_optimistic();
    for (std::string_view rest : entry.trial->pipeline->cell_definitions) {
      for (const std::string_view preset : {"auto", "fast"}) {
        if (rest.find(fmt::format("preset = \"{}\"", preset)) != std::string_view::npos)
          presets.insert(preset);
      }
      for (std::size_t at = rest.find(kKey); at != std::string_view::npos; at = rest.find(kKey)) {
        rest.remove_prefix(at + kKey.size());
        names.insert(rest.substr(0, rest.find('"')));
      }
    }
  }
  std::vector<std::string> cited;
  for (const std::string_view preset : presets) {
    cited.push_back(
        fmt::format("the preset {} (models that are chosen on the training rows, and stacked on their "
                    "held-out scores; Wolpert 1992, Neural Networks 5:241)",
                    preset));
  }
  for (const Method& method : all_methods()) {
    if (names.erase(method.name) > 0)
      cited.push_back(method.citation.empty() ? method.name
                                              : fmt::format("{} ({})", method.name, method.citation));
  }
  return fmt::format(
      "The pipelines use {}. Every step was fitted on training rows only{}.{}", fmt::join(cited, ", "),
      has_optimistic ? ", except under fit_on=all, where the steps before the classifier saw all records"
                     : "",
      has_grid ? fmt::format(" Grids were searched by inner {}-fold cross-validation on {}.",
                             evaluation.at("inner_folds").integer, board.protocol.metric)
               : "");
}

std::string describe_statistics(const Leaderboard& board) {
  static const std::map<std::string, std::string> citations{
      {"corrected_t", " (Nadeau and Bengio 2003, Machine Learning 52:239)"},
      {"mcnemar", " (McNemar 1947, Psychometrika 12:153)"},
      {"delong", " (DeLong et al. 1988, Biometrics 44:837)"},
      {"bootstrap", ""}};
  const ScoredTrial& trial = *board.entries.front().trial;
  const std::string test = default_test(trial, board.metric);
  std::string text = fmt::format(
      "The pipeline with the best {} was tested against each of the others by {}{}, two-sided, with Holm's "
      "adjustment (Holm 1979, "
      "Scandinavian Journal of Statistics 6:65). Intervals {}.",
      board.protocol.metric, describe_test(test), citations.at(test),
      board.protocol.is_single_pass()
          ? "are percentiles of 1000 bootstrap resamples of the groups, and tests use the first repeat"
          : "use the same corrected variance");
  if (!board.controls.empty()) {
    text +=
        " The controls name the largest class, or apply Gaussian naive Bayes to the GC share or the log "
        "length alone; "
        "p-values against them are multiplied by the number of pipelines.";
  }
  if (board.winner() != nullptr && !board.winner()->trial->shuffled.empty())
    text += " The permutation test refits the whole pipeline (Ojala and Garriga 2010, JMLR 11:1833).";
  return text;
}

}  // namespace

std::string methods_paragraph(const Leaderboard& board) {
  const Results& results = *std::ranges::min(board.entries, {}, [](const Leaderboard::Entry& entry) {
                              return entry.trial->is_control;
                            }).trial->results;
  const Value settings = settings_of(results.manifest);
  const Value& evaluation = evaluation_in(settings, board.protocol.evaluation);
  return fmt::format("{} {} {} {} {} The experiment was run with seqsweep {}, from seed {}.",
                     describe_data(board.data, settings), describe_scheme(board.data, board.protocol),
                     describe_groups(board.protocol, evaluation), describe_methods(board, evaluation),
                     describe_statistics(board), results.runs.back().version, settings.at("seed").integer);
}

}  // namespace seqsweep
