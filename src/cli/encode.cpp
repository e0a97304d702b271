#include "analysis/csv.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output_file.hpp"
#include "experiment/job_data.hpp"
#include "seqsweep/cache.hpp"
#include "store/feature_file.hpp"

namespace seqsweep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kPieceBytes = 1 << 16;

struct Arguments {
  std::string job;
  std::string pipeline = "*";
  std::string data;
  std::string output;
  std::string format;
  std::string data_folder;
  std::vector<std::string> overrides;
};

void write_when_long(std::string& text, OutputFile& output) {
  if (text.size() < kPieceBytes) return;
  output.write(text);
  text.clear();
}

void write_csv(EncodedData& encoded, OutputFile& output) {
  const Dataset& data = encoded.data();
  CsvText csv;
  csv.add("id", "label");
  for (std::size_t column = 0; column < encoded.columns(); ++column) csv.add(encoded.names()(column));
  csv.end_row();
  std::vector<float> values(encoded.columns());
  for (std::size_t record = 0; record < data.size(); ++record) {
    const auto [piece, row] = encoded.find(record);
    piece.copy_row(row, values.data());
    csv.add(data.records.sequences.set().ids[record], data.class_names[data.labels[record]]);
    for (const float value : values) csv.add(value);
    csv.end_row();
    write_when_long(csv.text(), output);
  }
  output.write(csv.text());
}

/// Its labels must be numbers. Names become their places in order, with 1 for the positive class of two.
std::vector<std::string> libsvm_labels(const Dataset& data) {
  std::vector<std::string> labels = data.class_names;
  if (std::ranges::all_of(labels, [](const std::string& name) { return parse_number(name).has_value(); }))
    return labels;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    labels[label] =
        std::to_string(labels.size() == 2 ? static_cast<std::size_t>(label == data.positive) : label);
    fmt::print(stderr, "Label {} is {}\n", labels[label], data.class_names[label]);
  }
  return labels;
}

void write_libsvm(EncodedData& encoded, OutputFile& output) {
  const Dataset& data = encoded.data();
  const std::vector<std::string> labels = libsvm_labels(data);
  std::string text;
  for (std::size_t record = 0; record < data.size(); ++record) {
    const auto [piece, row] = encoded.find(record);
    text += labels[data.labels[record]];
    piece.for_each_nonzero(row, [&](std::size_t column, float value) {
      fmt::format_to(std::back_inserter(text), " {}:{}", column + 1, value);
    });
    text += '\n';
    write_when_long(text, output);
  }
  output.write(text);
}

const Value& find_features(const Job& job, const std::string& name) {
  require_pipeline(job, name);
  const Value* features = nullptr;
  for (const PipelineSpec& pipeline : job.pipelines) {
    for (const Cell& cell : picks(name, pipeline) ? std::span(pipeline.cells) : std::span<const Cell>()) {
      const Value& own = cell.definition.at("features");
      if (own.items.empty()) continue;
      if (features != nullptr && features->to_toml() != own.to_toml()) {
        throw InputError(
            "'{}' sweeps its features. Name one variant, such as '{}', or fix a grid's value with --set.",
            name, pipeline.name);
      }
      features = &own;
    }
  }
  if (features == nullptr)
    throw InputError("pipeline '{}' reads the sequences itself, and has no features to write.", name);
  return *features;
}

std::string format_of(const Arguments& arguments) {
  if (!arguments.format.empty()) return arguments.format;
  const std::string extension = lower_case(fs::path(arguments.output).extension().string());
  if (extension == ".h5" || extension == ".hdf5") return "hdf5";
  return extension == ".libsvm" || extension == ".svm" ? "libsvm" : "csv";
}

int encode(const Arguments& arguments) {
  const std::string format = format_of(arguments);
  if (format == "hdf5" && arguments.output.empty())
    throw InputError("HDF5 cannot go to standard output. Give -o FILE.");
  const Job job = read_job(arguments.job, arguments.overrides);
  const fs::path folder = data_folder_for(arguments.job, arguments.data_folder);
  std::vector<fs::path> inputs = possible_inputs(job, folder);
  inputs.emplace_back(arguments.job);
  OutputFile output(arguments.output, inputs);
  const Value& features = find_features(job, arguments.pipeline);
  const Dataset data = load_job_data(job, find_source(job, arguments.data), folder);
  set_cache_budget(0);
  EncodedData encoded(data, features, Seed{job.seed});
  if (encoded.was_fitted()) {
    fmt::print(stderr,
               "These features were fitted on all records outside the test set. Cross-validating on them is "
               "optimistic.\n");
  }
  if (format == "hdf5") {
    write_feature_file(output.path_being_written(), encoded);
  } else {
    (format == "csv" ? write_csv : write_libsvm)(encoded, output);
  }
  output.finish();
  return kComplete;
}

}  // namespace

Command encode_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"encode",
          "Write the matrix that a pipeline's features give, before its own scale and select",
          "encode jobs/quickstart.toml --pipeline svm -o features.csv",
          {{"JOB", &arguments->job, "The job file"},
           {"--pipeline", &arguments->pipeline, "Whose features; needed unless all have the same"},
           {"--data", &arguments->data, "Which data set, when the job has several"},
           {"-o,--output", &arguments->output, "The default is standard output"},
           {"--format",
            &arguments->format,
            "The default goes by the file's extension, else it is csv",
            {"csv", "libsvm", "hdf5"}},
           data_folder_option(arguments->data_folder),
           override_option(arguments->overrides)},
          [arguments] { return encode(*arguments); }};
}

}  // namespace seqsweep
