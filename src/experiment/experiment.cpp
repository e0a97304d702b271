#include "experiment/experiment.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "data/groups.hpp"
#include "experiment/job_data.hpp"
#include "experiment/metrics.hpp"
#include "experiment/outer_splits.hpp"
#include "experiment/permutation.hpp"

namespace seqsweep {
namespace {

/// Raise it when a change outside any method alters results: to splits, seeds or metrics.
constexpr int kEngineVersion = 1;

constexpr double kMostFolds = 1e8;

std::string resolved_text(const Job& job) {
  std::string text = fmt::format("seed = {}\n", job.seed);
  const auto add_table = [&](std::string_view header, const Value& table) {
    text += fmt::format("\n[[{}]]\n", header);
    for (std::size_t i = 0; i < table.keys.size(); ++i)
      text += fmt::format("{} = {}\n", table.keys[i], table.items[i].to_toml());
  };
  for (const Value& source : job.data) add_table("data", source);
  for (const Evaluation& evaluation : job.evaluations) add_table("evaluation", evaluation.resolved);
  for (const PipelineSpec& pipeline : job.pipelines) {
    Value table = pipeline.has_grid() ? Value::table() : pipeline.cells.front().definition;
    table.set("name", pipeline.name);
    add_table("pipeline", table);
    for (const Cell& cell : pipeline.has_grid() ? std::span(pipeline.cells) : std::span<const Cell>())
      add_table("pipeline.cell", cell.definition);
  }
  return text;
}

Manifest::Pipeline describe_pipeline(const PipelineSpec& spec, const Value& published) {
  Manifest::Pipeline pipeline{spec.name, spec.fit_on_all ? "all" : "train", spec.factors, {}, {}, {}};
  for (const Cell& cell : spec.cells) {
    pipeline.cell_labels.push_back(cell.label);
    pipeline.cell_definitions.push_back(cell.definition.to_toml());
  }
  for (std::size_t i = 0; i < published.keys.size(); ++i) {
    const Value& figures = published.items[i];
    for (std::size_t j = 0; picks(published.keys[i], spec) && j < figures.keys.size(); ++j) {
      pipeline.published.emplace_back(figures.keys[j], figures.items[j].real);
    }
  }
  return pipeline;
}

/// What the user should know of the groups before the run starts.
void note_groups(Experiment& experiment) {
  const Manifest::Protocol& protocol = experiment.manifest.protocols.back();
  const Dataset& data = experiment.datasets[protocol.data];
  if (protocol.scheme == "test_set") {
    const std::size_t left_out = data.size() - data.training_count - protocol.test_rows[0][0].size();
    if (left_out == 0) return;
    return add_once(
        experiment.notes,
        fmt::format("{} test records of '{}' share a group with a training record, and are not scored. "
                    "group = \"none\" scores them.",
                    left_out, data.name));
  }
  const GroupCounts groups = count_groups(IndexSpan(protocol.groups).first(data.training_count));
  if (groups.records == 0) return;
  const bool is_uneven =
      protocol.scheme == "kfold" && groups.largest * protocol.test_rows[0].size() > data.training_count;
  add_once(experiment.notes,
           fmt::format("{} records of '{}' fall in {} groups, which no split parts. The largest has {}{}.",
                       groups.records, data.name, groups.groups, groups.largest,
                       is_uneven ? ", more than a fold's share, so the folds are uneven" : ""));
}

void add_protocol(Experiment& experiment, std::uint32_t data_index, std::uint32_t evaluation_index,
                  const Indices& groups) {
  const Dataset& data = experiment.datasets[data_index];
  const Evaluation& evaluation = experiment.job.evaluations[evaluation_index];
  Manifest::Protocol protocol{data_index, evaluation.name, evaluation.scheme, evaluation.metric, groups, {}};
  if (static_cast<double>(evaluation.repeats + evaluation.permutations) * static_cast<double>(data.size()) >
      10 * kMostFolds) {
    throw InputError("repeats and permutations, times records, may be {} at most.", 10 * kMostFolds);
  }
  const std::size_t repeats = experiment.manifest.data[data_index].is_shuffled() ? 1 : evaluation.repeats;
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    protocol.test_rows.push_back(
        draw_test_rows(data, protocol.groups, evaluation, experiment.repeat_seed(repeat).child("split")));
  }
  const std::size_t metric = metric_index(evaluation.metric, data.class_names);
  if (metric == kFeatureCountMetric)
    throw InputError("'n_features' cannot pick a winner. Choose another 'metric'.");
  Digest identity =
      digest_of(kEngineVersion, experiment.job.seed, experiment.manifest.data[data_index].checksum,
                evaluation.scheme, evaluation.folds, evaluation.test_fraction, protocol.groups);
  // Stores exist whose splits with a large group were dealt otherwise. Their results are of other rows.
  if (count_groups(groups).largest >= kLargeGroup) identity = identity.with("even parts");
  experiment.protocols.push_back(
      {evaluation_index, identity, {data.positive, evaluation.inner_folds, metric}});
  experiment.manifest.protocols.push_back(std::move(protocol));
}

std::vector<Experiment::CellCost> plan_cells(const Experiment& experiment, const Manifest::Trial& trial) {
  const Manifest::Protocol& protocol = experiment.manifest.protocol_of(trial);
  const Experiment::Protocol& details = experiment.protocols[trial.protocol];
  const Dataset& data = experiment.datasets[protocol.data];
  const std::size_t folds = experiment.job.evaluations[details.evaluation].folds;
  const Indices& test_rows = protocol.test_rows[0][0];
  const Shape shape{.rows = static_cast<double>(training_rows(data, protocol.groups, test_rows).size()),
                    .queries = static_cast<double>(test_rows.size()),
                    .classes = static_cast<double>(data.class_names.size())};
  std::vector<Experiment::CellCost> costs;
  for (const Cell& cell : experiment.job.pipelines[trial.pipeline].cells) {
    const Pipeline pipeline(cell.definition, details.tuning);
    const Ensemble* ensemble = pipeline.ensemble();
    Shape fitted = shape;
    if (ensemble != nullptr) fitted.rows *= ensemble->member_share(folds);
    constexpr double kOverheadPerRow = 1e-7;
    costs.push_back({pipeline.plan(data, fitted) + kOverheadPerRow * (shape.rows + shape.queries),
                     ensemble != nullptr ? static_cast<double>(ensemble->members(folds)) : 0});
    if (pipeline.preset() == nullptr) continue;
    const std::vector<Recipe> recipes = pipeline.preset()->plan(data, shape);
    costs.back().members = static_cast<double>(recipes.size());
    for (const Recipe& recipe : recipes) costs.back().member += recipe.cost / costs.back().members;
  }
  return costs;
}

void add_trial(Experiment& experiment, std::uint32_t pipeline) {
  const PipelineSpec& spec = experiment.job.pipelines[pipeline];
  const Experiment::Protocol& protocol = experiment.protocols.back();
  Manifest::Trial trial{static_cast<std::uint32_t>(experiment.protocols.size() - 1), pipeline, {}, {}};
  if (spec.has_grid())
    trial.identity = digest_of("grid", protocol.tuning.inner_folds, protocol.tuning.metric);
  for (const Cell& cell : spec.cells)
    trial.identity = trial.identity.with(experiment.fit_identity(trial.protocol, cell));
  std::vector<Experiment::CellCost> costs;
  try {
    costs = plan_cells(experiment, trial);
  } catch (const InputError& error) {
    if (!spec.skip_incompatible && !experiment.job.evaluations[protocol.evaluation].skip_incompatible) {
      throw InputError("{}: pipeline '{}' cannot run on data set '{}': {}", spec.origin, spec.name,
                       experiment.manifest.data_of(trial).name, error.what());
    }
    trial.skipped = error.what();
  }
  experiment.cell_costs.push_back(std::move(costs));
  experiment.manifest.trials.push_back(std::move(trial));
}

/// Adds a protocol, and a trial under it for each pipeline that the evaluation picks.
void add_trials(Experiment& experiment, std::uint32_t data, std::uint32_t index,
                const std::function<const Indices&()>& groups) {
  const Evaluation& evaluation = experiment.job.evaluations[index];
  try {
    add_protocol(experiment, data, index, groups());
  } catch (const InputError& error) {
    throw InputError("{}: evaluation '{}' of data set '{}': {}", evaluation.origin, evaluation.name,
                     experiment.datasets[data].name, error.what());
  }
  for (std::uint32_t pipeline = 0; pipeline < experiment.job.pipelines.size(); ++pipeline) {
    if (takes_pipeline(evaluation, experiment.job.pipelines[pipeline])) add_trial(experiment, pipeline);
  }
}

void add_evaluations(Experiment& experiment, std::uint32_t data) {
  std::map<std::vector<std::string>, Indices> groups_by_rules;
  for (std::uint32_t index = 0; index < experiment.job.evaluations.size(); ++index) {
    const Evaluation& evaluation = experiment.job.evaluations[index];
    if (!takes_data(evaluation, experiment.datasets[data].name)) continue;
    add_trials(experiment, data, index, [&]() -> const Indices& {
      Indices& groups = groups_by_rules[evaluation.group_rules];
      if (groups.empty()) groups = find_groups(experiment.datasets[data], evaluation.group_rules);
      return groups;
    });
    note_groups(experiment);
  }
}

/// A permutation is a data set of its own, so that every step is fitted anew, the splits included.
void add_permutations(Experiment& experiment, std::size_t protocol) {
  const std::uint32_t original = experiment.manifest.protocols[protocol].data;
  const Indices groups = experiment.manifest.protocols[protocol].groups;
  const std::uint32_t evaluation = experiment.protocols[protocol].evaluation;
  for (std::size_t number = 0; number < experiment.job.evaluations[evaluation].permutations; ++number) {
    Dataset data = experiment.datasets[original];
    data.name += fmt::format(" (shuffle {})", number);
    data.labels = shuffled_labels(data, groups, Seed{experiment.job.seed}.child("shuffle", number));
    data.given_groups.clear();
    experiment.manifest.data.push_back({data.name,
                                        data.checksum(),
                                        data.class_names,
                                        data.positive,
                                        std::vector<std::string>(data.size()),
                                        data.labels,
                                        static_cast<std::uint32_t>(data.training_count),
                                        {},
                                        {},
                                        static_cast<std::int32_t>(original)});
    experiment.datasets.push_back(std::move(data));
    add_trials(experiment, static_cast<std::uint32_t>(experiment.datasets.size() - 1), evaluation,
               [&]() -> const Indices& { return groups; });
  }
}

}  // namespace

Digest Experiment::fit_identity(std::size_t protocol, const Cell& cell) const {
  Digest identity = digest_of(protocols[protocol].identity, cell.identity);
  const JoinedTables& tables = datasets[manifest.protocols[protocol].data].records.tables;
  for (const Value* block : tables.empty() ? std::vector<const Value*>() : joining_blocks(cell.definition))
    identity = identity.with(find_table(tables, block->at("file").text, block->at("key").text)->joined);
  const Tuning& tuning = protocols[protocol].tuning;
  return cell.definition.at("threshold").text == "tuned"
             ? digest_of(identity, tuning.inner_folds, tuning.metric)
             : identity;
}

void Experiment::keep_trials(const std::function<bool(const Manifest::Trial&)>& keep) {
  const Indices kept =
      indices_where(manifest.trials.size(), [&](std::size_t trial) { return keep(manifest.trials[trial]); });
  manifest.trials = take(manifest.trials, kept);
  cell_costs = take(cell_costs, kept);
}

Manifest::Data describe_data(const Dataset& data) {
  const SequenceSet& sequences = data.records.sequences.set();
  Manifest::Data described{data.name,
                           data.checksum(),
                           data.class_names,
                           data.positive,
                           sequences.ids,
                           data.labels,
                           static_cast<std::uint32_t>(data.training_count)};
  for (std::size_t record = 0; data.has_sequences() && record < data.size(); ++record) {
    const Bases bases = sequences[record];
    const auto strong =
        std::ranges::count_if(bases, [](std::uint8_t base) { return base == 1 || base == 2; });
    const auto known = std::ranges::count_if(bases, [](std::uint8_t base) { return !is_ambiguous(base); });
    described.lengths.push_back(static_cast<std::uint32_t>(bases.size()));
    described.gc_shares.push_back(static_cast<double>(strong) / std::max(static_cast<double>(known), 1.0));
  }
  return described;
}

Experiment prepare_experiment(Job job, const std::filesystem::path& data_folder) {
  Experiment experiment;
  experiment.job = std::move(job);
  Manifest& manifest = experiment.manifest;
  manifest.job_text = experiment.job.text;
  manifest.resolved_job = resolved_text(experiment.job);
  manifest.keeps_every_repeat = experiment.job.store_every_repeat;
  for (const PipelineSpec& spec : experiment.job.pipelines) {
    // Parameters that contradict each other show when a method is built, whatever the data.
    for (const Cell& cell : spec.cells) Pipeline(cell.definition, {});
    manifest.pipelines.push_back(describe_pipeline(spec, experiment.job.published));
  }
  for (const Value& source : experiment.job.data) {
    const Dataset& data =
        experiment.datasets.emplace_back(load_job_data(experiment.job, source, data_folder));
    if (data.class_names.size() < 2) {
      throw source.error("every record of data set '{}' has the label '{}'. It takes two classes.", data.name,
                         data.class_names[0]);
    }
    manifest.data.push_back(describe_data(data));
    add_evaluations(experiment, static_cast<std::uint32_t>(manifest.data.size() - 1));
  }
  for (std::size_t protocol = 0, count = manifest.protocols.size(); protocol < count; ++protocol)
    add_permutations(experiment, protocol);
  double folds = 0;
  for (const Manifest::Trial& trial : manifest.trials) {
    const auto& test_rows = manifest.protocol_of(trial).test_rows;
    folds += static_cast<double>(test_rows.size() * test_rows.front().size());
  }
  if (folds > kMostFolds)
    throw InputError("the job has {} folds in all, past the limit of {}. Split it into several.", folds,
                     kMostFolds);
  return experiment;
}

}  // namespace seqsweep
