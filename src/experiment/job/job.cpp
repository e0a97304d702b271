#include "experiment/job/job.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "data/data_source.hpp"
#include "data/text_stream.hpp"
#include "experiment/job/overrides.hpp"
#include "experiment/job/toml_input.hpp"
#include "experiment/metrics.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kLargestJobFile = 1 << 20;

Parameters resolve_top_level(const Value& document) {
  const std::vector<Parameter> keys{
      Parameter::integer("seed", 1, "").between(0, 0x1.0p63),
      Parameter::any("data", {}, "Add a [data] table that names the files.").list(),
      Parameter::any("evaluation", Value::table(), "").list(),
      Parameter::any("pipeline", {}, "Add a [[pipeline]] table.").list(),
      Parameter::any("features", Value::table(), ""),
      Parameter::any("selectors", Value::table(), ""),
      Parameter::any("classifiers", Value::table(), ""),
      Parameter::any("kernels", Value::table(), ""),
      Parameter::any("published", Value::table(), ""),
      Parameter::any("store", Value::table(), ""),
      Parameter::choice("incompatible", {"error", "skip"}, ""),
  };
  Parameters top(resolve_table(document, keys, "the job"));
  for (const char* key : {"features", "selectors", "classifiers", "kernels", "published"}) {
    if (!top.at(key).is_table()) {
      throw top.at(key).error(
          "'{0}' at the top of a job holds named tables, as in [{0}.NAME]. Does it belong in a [[pipeline]]?",
          key);
    }
  }
  return top;
}

/// Refuses a second item of one kind with the same name.
class UniqueNames {
 public:
  void add(std::string_view kind, const std::string& name, const std::string& origin) {
    if (!seen_.emplace(kind, name).second)
      throw InputError("{}: there is already a {} named '{}'. Give each its own 'name'.", origin, kind, name);
  }

 private:
  std::set<std::pair<std::string, std::string>> seen_;
};

void require_data(const Job& job, const Value& pattern) {
  std::vector<std::string> names;
  for (const Value& source : job.data) names.push_back(source.at("name").text);
  if (std::ranges::none_of(names,
                           [&](const std::string& name) { return matches_glob(pattern.text, name); })) {
    throw pattern.error("no data set is named '{}'. {}", pattern.text, suggest(pattern.text, names));
  }
}

void check_published(const Job& job) {
  std::vector<Parameter> metrics;
  for (const std::string& name : metric_names({}))
    metrics.push_back(Parameter::real(name, {}, "").optional());
  for (std::size_t i = 0; i < job.published.keys.size(); ++i) {
    require_pipeline(job, Value(job.published.keys[i]).placed_at(job.published.items[i]));
    resolve_table(job.published.items[i], metrics, "[published]");
  }
}

}  // namespace

Job parse_job(const std::string& text, const std::string& file, const std::vector<std::string>& overrides) {
  Parameters top = resolve_top_level(parse_toml(text, file));
  for (const std::string& assignment : overrides) {
    Value document = top.table();
    apply_override(document, assignment);
    top = resolve_top_level(document);
  }

  Job job;
  job.text = text;
  job.seed = top.count("seed");
  job.published = top.at("published");
  UniqueNames names;
  for (const Value& table : top.at("data").items) {
    names.add("data set", job.data.emplace_back(resolve_data_source(table)).at("name").text, table.origin);
  }
  for (const Value& table : top.at("pipeline").items) {
    for (PipelineSpec& pipeline : read_pipeline_table(table, top.table(), Seed{job.seed})) {
      names.add("pipeline", pipeline.name, pipeline.origin);
      pipeline.skip_incompatible |= top.is("incompatible", "skip");
      job.pipelines.push_back(std::move(pipeline));
    }
  }
  for (const Value& table : top.at("evaluation").items) {
    const Evaluation& evaluation = job.evaluations.emplace_back(read_evaluation_table(table));
    names.add("evaluation", evaluation.name, table.origin);
    for (const Value& pattern : evaluation.data.items) require_data(job, pattern);
    for (const Value& pattern : evaluation.pipelines.items) require_pipeline(job, pattern);
  }
  check_published(job);

  const std::vector<Parameter> store_keys{Parameter::flag("features", true, ""),
                                          Parameter::choice("scores", {"all", "first_repeat"}, "")};
  const Parameters store(resolve_table(top.at("store"), store_keys, "[store]"));
  job.store_features = store.flag("features");
  job.store_every_repeat = store.is("scores", "all");
  return job;
}

Job read_job(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
  if (std::filesystem::is_regular_file(path) && std::filesystem::file_size(path) > kLargestJobFile) {
    throw InputError("'{}' is over 1 MB, the limit for a job file. Is it the data instead?", path.string());
  }
  return parse_job(read_text(path), path.string(), overrides);
}

bool picks(std::string_view pattern, const PipelineSpec& pipeline) {
  return matches_glob(pattern, pipeline.name) || matches_glob(pattern, pipeline.table_name);
}

bool takes_data(const Evaluation& evaluation, std::string_view name) {
  return std::ranges::any_of(evaluation.data.items,
                             [&](const Value& pattern) { return matches_glob(pattern.text, name); });
}

bool takes_pipeline(const Evaluation& evaluation, const PipelineSpec& pipeline) {
  return std::ranges::any_of(evaluation.pipelines.items,
                             [&](const Value& pattern) { return picks(pattern.text, pipeline); });
}

void require_pipeline(const Job& job, const Value& pattern) {
  std::vector<std::string> names;
  for (const PipelineSpec& pipeline : job.pipelines) {
    if (picks(pattern.text, pipeline)) return;
    names.push_back(pipeline.name);
  }
  throw pattern.error("no pipeline is named '{}'. {}", pattern.text, suggest(pattern.text, names));
}

}  // namespace seqsweep
