#include "cli/command.hpp"
#include "cli/output_file.hpp"
#include "data/data_source.hpp"
#include "data/guess_source.hpp"
#include "experiment/experiment.hpp"
#include "experiment/first_job.hpp"

namespace seqsweep {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::vector<std::string> files;
  std::string output;
};

int write_job(const Arguments& arguments) {
  if (fs::is_regular_file(arguments.output))
    throw InputError("'{}' is there already. Remove it, or choose another name.", arguments.output);
  // A job on standard output may land in any folder, so it gets full paths.
  const fs::path folder = arguments.output.empty() ? "" : fs::absolute(arguments.output).parent_path();
  OutputFile output(arguments.output);
  const Value source = guess_source(arguments.files, folder);
  const std::string job = first_job(source, load_dataset(resolve_data_source(source), folder));
  output.write(job);
  output.finish();
  const std::string name = arguments.output.empty() ? "JOB" : arguments.output;
  // What would stop a run is said now, about a job that is there to be mended.
  prepare_experiment(parse_job(job, name), folder);
  fmt::print(stderr, "Check the classes in the job. Then: seqsweep run {}\n", name);
  return kComplete;
}

}  // namespace

Command init_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"init",
          "Look at some data files, and write a commented job for them",
          "init promoters.fa background.fa -o job.toml",
          {{"FILES", &arguments->files,
            "A file for each class with the positive one first, or one file with labels. Those named *test* "
            "are the test set"},
           {"-o,--output", &arguments->output, "The default is standard output"}},
          [arguments] { return write_job(*arguments); }};
}

}  // namespace seqsweep
