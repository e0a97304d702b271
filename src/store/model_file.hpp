#pragma once

#include <filesystem>

#include "experiment/predictor.hpp"

namespace seqsweep {

/// Writes the file aside and renames it into place, so an earlier model is never left half replaced.
void write_model(const std::filesystem::path& path, const Predictor& predictor,
                 const std::string& program_version);

/// Throws InputError for a file that is no model, is damaged, or is from a newer release.
Predictor read_model(const std::filesystem::path& path);

bool is_model(const std::filesystem::path& path);

}  // namespace seqsweep
