#pragma once

#include "cli/command.hpp"
#include "experiment/experiment.hpp"

namespace seqsweep {

/// What `run` and `plan` both take to say which work is meant.
struct JobArguments {
  std::string job;
  std::string data_folder;
  std::vector<std::string> overrides;
  std::vector<std::string> only;

  /// These options, followed by `others`.
  std::vector<Command::Option> options_with(std::initializer_list<Command::Option> others) {
    std::vector<Command::Option> options{
        {"JOB", &job, "The job file"},
        data_folder_option(data_folder),
        override_option(overrides),
        {"--only", &only, "These pipelines only; * is the wildcard; may be repeated"}};
    options.insert(options.end(), others);
    return options;
  }

  [[nodiscard]] Experiment prepare() const {
    Job read = read_job(job, overrides);
    for (const std::string& pattern : only) require_pipeline(read, pattern);
    return prepare_experiment(std::move(read), data_folder_for(job, data_folder));
  }
};

}  // namespace seqsweep
