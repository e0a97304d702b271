// libFuzzer's entry point for everything that reads a user's file. scripts/fuzz builds and runs it.
// A reader may refuse its input with an InputError. Anything else that it throws is a finding.

#include <sys/mman.h>
#include <unistd.h>

#include <map>

#include "data/data_source.hpp"
#include "data/joined_table_reader.hpp"
#include "data/unlabelled.hpp"
#include "experiment/job/job.hpp"
#include "experiment/job/toml_input.hpp"
#include "experiment/pipeline.hpp"
#include "store/journal.hpp"
#include "store/model_file.hpp"

namespace seqsweep {
namespace {

void refusable(auto read) {
  try {
    read();
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
}

void read_data(const std::string& path) {
  for (const char* keys :
       {"", R"(, label = "last_word")", R"(, label = "ilearn")", ", columns = { label = 1, sequence = 3 }"}) {
    refusable([&] {
      load_dataset(
          resolve_data_source(parse_toml_value(fmt::format(R"({{ file = "{}"{} }})", path, keys), "")), "");
    });
  }
  for (const std::vector<std::string>& numbers : {std::vector<std::string>{}, {"x", "y"}}) {
    refusable([&] {
      TextStream text(path);
      read_unlabelled(text, Value::table(), numbers, kLongestRecord, [](const Records& /*batch*/) {});
    });
  }
  for (const char* key : {"id", "sequence"}) refusable([&] { read_joined_table(path, "", key); });
}

void read_job_file(const std::string& path) {
  for (const PipelineSpec& spec : read_job(path, {}).pipelines) Pipeline(spec.cells.front().definition, {});
}

void read_journal(const std::string& path) {
  std::ifstream segment(path, std::ios::binary);
  Results results;
  replay_segment(segment, results);
  std::ignore = results.count_folds();
}

void fuzz(std::span<const std::uint8_t> bytes) {
  static const std::map<std::string, std::function<void(const std::string&)>> targets{
      {"readers", read_data}, {"job", read_job_file}, {"journal", read_journal}, {"model", read_model}};
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    std::abort();
  const char* target = std::getenv("SEQSWEEP_FUZZ");
  refusable(
      [&] { targets.at(target != nullptr ? target : "readers")(fmt::format("/proc/self/fd/{}", file)); });
}

}  // namespace
}  // namespace seqsweep

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  seqsweep::fuzz({bytes, size});
  return 0;
}
