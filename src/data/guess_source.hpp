#pragma once

#include <filesystem>
#include <span>

#include "seqsweep/value.hpp"

namespace seqsweep {

/// The keys of a [data] table for some files, from their names and first lines. Files with "test" as a word
/// of their name form the test set. Paths are written relative to `folder`, or in full where that is empty.
/// Throws InputError when it cannot tell where the labels are.
Value guess_source(std::span<const std::string> files, const std::filesystem::path& folder);

}  // namespace seqsweep
