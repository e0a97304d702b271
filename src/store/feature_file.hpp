#pragma once

#include <filesystem>

#include "experiment/encoded_data.hpp"

namespace seqsweep {

/// An HDF5 file with the arrays `values`, `columns`, `id` and `label`.
void write_feature_file(const std::filesystem::path& path, EncodedData& encoded);

}  // namespace seqsweep
