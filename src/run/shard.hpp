#pragma once

#include <filesystem>

#include "experiment/manifest.hpp"

namespace seqsweep {

/// One of several parts of a job that run apart. It has whole outer folds, with every pipeline, so that
/// they still share their work.
struct Shard {
  std::size_t number = 1;  ///< From 1.
  std::size_t count = 1;

  /// From "2/8". Throws InputError.
  static Shard parse(std::string_view text);

  /// The whole job, unless the name is one that store_beside() gives.
  static Shard of_store(const std::filesystem::path& store);

  /// Such as job.shard-2-of-8.h5.
  [[nodiscard]] std::filesystem::path store_beside(std::filesystem::path whole) const;

  [[nodiscard]] bool has(const Manifest& manifest, const Manifest::Trial& trial, std::size_t repeat,
                         std::size_t fold) const {
    const std::size_t folds = manifest.protocol_of(trial).test_rows[repeat].size();
    return (trial.protocol + repeat * folds + fold) % count == number - 1;
  }
};

}  // namespace seqsweep
