#pragma once

#include <filesystem>

#include "experiment/job/evaluation_table.hpp"
#include "experiment/job/pipeline_table.hpp"

namespace seqsweep {

/// A job file, checked as far as it can be without its data.
struct Job {
  std::string text;  ///< As written.
  std::uint64_t seed = 0;
  std::vector<Value> data;
  std::vector<Evaluation> evaluations;
  std::vector<PipelineSpec> pipelines;
  Value published;  ///< Figures from papers, by pipeline and then by metric.
  bool store_features = true;
  bool store_every_repeat = true;  ///< Per-record scores, or else those of the first repeat only.

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, text, seed, data, evaluations, pipelines, published, store_features,
                     store_every_repeat);
  }
};

/// `file` names the text in errors. `overrides` are the arguments of `--set`.
Job parse_job(const std::string& text, const std::string& file,
              const std::vector<std::string>& overrides = {});

Job read_job(const std::filesystem::path& path, const std::vector<std::string>& overrides);

/// Whether a name or pattern picks the pipeline, by its own name or by its table's.
bool picks(std::string_view pattern, const PipelineSpec& pipeline);

bool takes_data(const Evaluation& evaluation, std::string_view name);
bool takes_pipeline(const Evaluation& evaluation, const PipelineSpec& pipeline);

/// Throws unless the pattern picks some pipeline.
void require_pipeline(const Job& job, const Value& pattern);

}  // namespace seqsweep
