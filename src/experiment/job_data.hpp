#pragma once

#include "experiment/job/job.hpp"
#include "seqsweep/dataset.hpp"

namespace seqsweep {

/// The [data] table of that name. It may be empty in a job that has only one.
const Value& find_source(const Job& job, const std::string& name);

/// Reads a data set, and joins to it the tables of those pipelines that are to run on it.
Dataset load_job_data(const Job& job, const Value& source, const std::filesystem::path& folder);

/// Every text in the job's data sets and joined tables, taken as a path. The files that it reads are among
/// them.
std::vector<std::filesystem::path> possible_inputs(const Job& job, const std::filesystem::path& folder);

/// The `table` blocks with a file in a resolved pipeline.
std::vector<const Value*> joining_blocks(const Value& definition);

}  // namespace seqsweep
