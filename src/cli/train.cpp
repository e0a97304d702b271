#include "cli/command.hpp"
#include "experiment/training.hpp"
#include "run/pieces.hpp"
#include "run/provenance.hpp"
#include "store/model_file.hpp"

namespace seqsweep {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string job;
  std::string pipeline;
  std::string data;
  std::string output;
  unsigned threads = 0;
  std::string data_folder;
  std::vector<std::string> overrides;
};

void check_output(const fs::path& path) {
  if (path.empty()) throw InputError("say where the model goes, as in -o model.h5.");
  if (fs::exists(path) && !is_model(path) && !(fs::is_regular_file(path) && fs::is_empty(path)))
    throw InputError("'{}' is there already, and is not a model. Choose another file.", path.string());
  fs::create_directories(fs::absolute(path).parent_path());
}

void lead(const Arguments& arguments, const Experiment& experiment, Transport& transport) {
  const Predictor predictor = train(experiment, [&](const std::vector<Task>& tasks) {
    std::vector<Bytes> results;
    PieceQueue queue(transport, [&](Bytes result) { results.push_back(std::move(result)); });
    for (const Task& task : tasks) queue.add(to_bytes(task));
    queue.finish();
    return results;
  });
  write_model(arguments.output, predictor, program_version());
  const PipelineSpec& spec = experiment.job.pipelines.front();
  const auto winner = std::ranges::find(spec.cells, predictor.definition,
                                        [](const Cell& cell) { return cell.definition.to_toml(); });
  fmt::print(stderr, "Trained '{}' on {} records{}, into {}\n", spec.name,
             experiment.datasets.front().training_count, spec.has_grid() ? " with " + winner->label : "",
             arguments.output);
}

int train_model(const Arguments& arguments) {
  Experiment experiment;
  share_pieces({
      .prepare =
          [&] {
            Job job = read_job(arguments.job, arguments.overrides);
            narrow_job(job, arguments.pipeline, arguments.data);
            check_output(arguments.output);
            return to_bytes(
                prepare_training(std::move(job), data_folder_for(arguments.job, arguments.data_folder)));
          },
      .start = [&](const Bytes& prepared) -> PieceFunction {
        experiment = from_bytes<Experiment>(prepared);
        return [&](const Bytes& task) { return run_training_task(experiment, from_bytes<Task>(task)); };
      },
      .lead = [&](Transport& transport) { lead(arguments, experiment, transport); },
      .threads = arguments.threads,
      .reuses_work = true,
  });
  return kComplete;
}

}  // namespace

Command train_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"train",
          "Fit one pipeline on all training records, and save it as a model",
          "train jobs/quickstart.toml --pipeline svm -o model.h5",
          {{"JOB", &arguments->job, "The job file"},
           {"--pipeline", &arguments->pipeline, "Which pipeline, when the job has several"},
           {"--data", &arguments->data, "Which data set, when the job has several"},
           {"-o,--output", &arguments->output, "The model file"},
           threads_option(arguments->threads),
           data_folder_option(arguments->data_folder),
           override_option(arguments->overrides)},
          [arguments] { return train_model(*arguments); }};
}

}  // namespace seqsweep
