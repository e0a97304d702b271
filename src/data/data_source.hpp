#pragma once

#include <filesystem>

#include "seqsweep/dataset.hpp"
#include "seqsweep/parameters.hpp"

namespace seqsweep {

/// Checks a job's [data] table and fills in its defaults, without opening a file.
Value resolve_data_source(const Value& table);

/// The path of a file that a job names. Throws InputError if there is none.
std::filesystem::path find_file(const Value& file, const std::filesystem::path& folder);

/// Reads what a resolved table names. Relative paths start at `folder`.
Dataset load_dataset(const Value& source, const std::filesystem::path& folder);

}  // namespace seqsweep
