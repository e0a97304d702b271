#pragma once

#include <filesystem>

#include "seqsweep/joined_table.hpp"

namespace seqsweep {

/// Reads the table at `path`, which a job calls `file`. Its features are the given columns, or else all that
/// have no role: a label that it holds is never one.
JoinedTable read_joined_table(const std::filesystem::path& path, std::string file, std::string key,
                              const std::vector<std::string>& columns = {});

/// Sets `joined`. Throws InputError unless the table tells the rows of all these records.
void join_table(JoinedTable& table, const Sequences& sequences);

}  // namespace seqsweep
