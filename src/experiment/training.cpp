#include "experiment/training.hpp"

#include <algorithm>
#include <cmath>

#include "data/copy_records.hpp"
#include "experiment/fold_work.hpp"
#include "experiment/job_data.hpp"
#include "experiment/outer_splits.hpp"
#include "experiment/pipeline_models.hpp"
#include "experiment/preset/preset_models.hpp"
#include "experiment/run_task.hpp"

namespace seqsweep {
namespace {

PipelineSpec find_pipeline(const Job& job, const std::string& name) {
  const std::string pattern = name.empty() ? "*" : name;
  require_pipeline(job, pattern);
  std::vector<std::string> names;
  const PipelineSpec* found = nullptr;
  for (const PipelineSpec& pipeline : job.pipelines) {
    if (pipeline.name == name) return pipeline;
    if (picks(pattern, pipeline)) names.push_back((found = &pipeline)->name);
  }
  if (found != nullptr && names.size() == 1) return *found;
  throw InputError("--pipeline must name one pipeline. {}", suggest("", names));
}

bool are_probabilities(const Scores& scores) {
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    if (std::ranges::min(scores[row]) < 0 ||
        std::abs(std::reduce(scores[row].begin(), scores[row].end()) - 1) > 1e-6)
      return false;
  }
  return true;
}

Predictor describe_predictor(const Experiment& experiment, const Value& definition, ModelPointer model) {
  constexpr std::size_t kSample = 16;
  const Dataset& data = experiment.datasets.front();
  Predictor predictor{experiment.job.pipelines.front().name, definition.to_toml(), data.class_names,
                      data.positive, data.table_columns};
  for (const Value* block : joining_blocks(definition)) {
    const JoinedTable* table = find_table(data.records.tables, block->at("file").text, block->at("key").text);
    const auto is_same = [&](const Predictor::Table& known) {
      return known.file == table->file && known.key == table->key;
    };
    if (std::ranges::none_of(predictor.tables, is_same))
      predictor.tables.push_back({table->file, table->key, table->columns});
  }
  std::vector<std::size_t> lengths(data.training_count);
  for (std::size_t row = 0; row < lengths.size(); ++row) lengths[row] = data.records.sequences[row].size();
  std::ranges::sort(lengths);
  predictor.length = lengths[lengths.size() / 2];
  predictor.had_one_length = lengths.front() == lengths.back();
  const bool is_guarded =
      definition.find("preset") != nullptr && predictor.had_one_length && predictor.length > 0;
  predictor.model = is_guarded ? one_length_model(std::move(model), predictor.length) : std::move(model);
  const Records sample = copy_records(data.records, all_indices(std::min(kSample, data.training_count)));
  predictor.gives_probabilities = are_probabilities(predictor.predict(sample).scores);
  return predictor;
}

template <class Result>
std::vector<Result> unpacked(const std::vector<Bytes>& packed) {
  std::vector<Result> results;
  for (const Bytes& bytes : packed) results.push_back(from_bytes<Result>(bytes));
  return results;
}

/// Throws when the task fails.
Outcome unfold(const Experiment& experiment, const Task& task) {
  Outcome outcome = run_task(experiment, task);
  if (outcome.result.failed) throw std::runtime_error(outcome.result.bytes);
  return outcome;
}

}  // namespace

void narrow_job(Job& job, const std::string& pipeline, const std::string& data) {
  job.pipelines = {find_pipeline(job, pipeline)};
  job.pipelines.front().skip_incompatible = false;
  job.data = {Value(find_source(job, data))};
  const auto applies = [&](const Evaluation& evaluation) {
    return takes_data(evaluation, job.data.front().at("name").text) &&
           takes_pipeline(evaluation, job.pipelines.front());
  };
  const auto found = std::ranges::find_if(job.evaluations, applies);
  Evaluation evaluation = found != job.evaluations.end() ? *found : job.evaluations.front();
  evaluation.data = evaluation.pipelines = Value::list({"*"});
  evaluation.skip_incompatible = false;
  job.evaluations = {std::move(evaluation)};
}

Experiment prepare_training(Job job, const std::filesystem::path& data_folder) {
  job.data.front().erase("test");
  Evaluation& evaluation = job.evaluations.front();
  evaluation.scheme = kNoTestScheme;
  evaluation.repeats = 1;
  evaluation.permutations = 0;
  job.store_every_repeat = true;
  return prepare_experiment(std::move(job), data_folder);
}

Bytes run_training_task(const Experiment& experiment, const Task& task) {
  if (task.stage == Task::Stage::cell) return to_bytes(run_task(experiment, task).result);
  const FoldWork work(experiment, task);
  if (experiment.job.pipelines.front().cells[task.cell].is_preset())
    return to_bytes(work.fit_preset_member());
  return to_bytes(work.fit_model());
}

Predictor train(const Experiment& experiment,
                const std::function<std::vector<Bytes>(const std::vector<Task>&)>& run_all) {
  const PipelineSpec& spec = experiment.job.pipelines.front();
  Task fit = fold_task(experiment, 0, 0, 0);
  if (spec.has_grid()) {
    Outcome search = unfold(experiment, fit);
    search.continuation.front().inputs = unpacked<TaskResult>(run_all(search.children));
    fit = unfold(experiment, search.continuation.front()).children.front();
  }
  const Cell& cell = spec.cells[fit.cell];
  if (experiment.cell_costs.front()[fit.cell].members == 0)
    return describe_predictor(experiment, cell.definition, from_bytes<ModelPointer>(run_all({fit}).front()));
  const Outcome parts = unfold(experiment, fit);
  const std::vector<Bytes> members = run_all(parts.children);
  return describe_predictor(
      experiment, cell.definition,
      cell.is_preset()
          ? FoldWork(experiment, parts.continuation.front()).blend(unpacked<Preset::Member>(members))
          : ensemble_model(cell.definition.at("ensemble"), unpacked<ModelPointer>(members)));
}

}  // namespace seqsweep
