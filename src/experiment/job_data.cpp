#include "experiment/job_data.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "data/data_source.hpp"
#include "data/joined_table_reader.hpp"

namespace seqsweep {
namespace {

void add_joining_blocks(const Value& value, std::vector<const Value*>& blocks) {
  const Value* method = value.find("method");
  if (method != nullptr && method->text == "table" && value.find("file") != nullptr &&
      value.find("key") != nullptr)
    blocks.push_back(&value);
  for (const Value& item : value.items) add_joining_blocks(item, blocks);
}

void add_texts(const Value& value, const std::filesystem::path& folder,
               std::vector<std::filesystem::path>& paths) {
  if (value.is_text()) paths.push_back((folder / value.text).lexically_normal());
  for (const Value& item : value.items) add_texts(item, folder, paths);
}

void join(const Value& block, const std::filesystem::path& folder, Dataset& data) {
  const std::string& file = block.at("file").text;
  if (find_table(data.records.tables, file, block.at("key").text) != nullptr) return;
  JoinedTable table = read_joined_table(find_file(block.at("file"), folder), file, block.at("key").text);
  try {
    join_table(table, data.records.sequences);
  } catch (const InputError& error) {
    throw block.error("in data set '{}', {}", data.name, error.what());
  }
  data.records.tables.push_back(std::make_shared<const JoinedTable>(std::move(table)));
}

}  // namespace

const Value& find_source(const Job& job, const std::string& name) {
  std::vector<std::string> names;
  for (const Value& source : job.data) {
    if (names.emplace_back(source.at("name").text) == name || (name.empty() && job.data.size() == 1))
      return source;
  }
  throw InputError("--data must name one of the job's data sets. {}", suggest(name, names));
}

Dataset load_job_data(const Job& job, const Value& source, const std::filesystem::path& folder) {
  Dataset data = load_dataset(source, folder);
  for (const PipelineSpec& pipeline : job.pipelines) {
    const auto applies = [&](const Evaluation& evaluation) {
      return takes_data(evaluation, data.name) && takes_pipeline(evaluation, pipeline);
    };
    if (std::ranges::none_of(job.evaluations, applies)) continue;
    for (const Cell& cell : pipeline.cells) {
      for (const Value* block : joining_blocks(cell.definition)) join(*block, folder, data);
    }
  }
  return data;
}

std::vector<std::filesystem::path> possible_inputs(const Job& job, const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  for (const Value& source : job.data) add_texts(source, folder, paths);
  for (const PipelineSpec& pipeline : job.pipelines) {
    for (const Cell& cell : pipeline.cells) {
      for (const Value* block : joining_blocks(cell.definition)) add_texts(block->at("file"), folder, paths);
    }
  }
  return paths;
}

std::vector<const Value*> joining_blocks(const Value& definition) {
  std::vector<const Value*> blocks;
  add_joining_blocks(definition.at("features"), blocks);
  return blocks;
}

}  // namespace seqsweep
