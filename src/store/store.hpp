#pragma once

#include "experiment/experiment.hpp"
#include "store/journal.hpp"

namespace seqsweep {

/// What a store and its journal hold, also while a run is going. Throws InputError if there is neither.
Results load_results(const std::filesystem::path& store);

bool is_store(const std::filesystem::path& path);
bool is_being_written(const std::filesystem::path& store);

/// One run's hold on a store. Results go to the journal as they come, and the HDF5 file is replaced whole
/// at the end, because a writer that is killed damages the file that it has open.
class StoreWriter {
 public:
  /// Takes the lock, and loads what earlier runs left.
  explicit StoreWriter(std::filesystem::path store);

  [[nodiscard]] const Results& results() const { return results_; }

  /// Starts a run. If the store has results that are no part of this job, it is first copied aside, and
  /// the copy's path is returned.
  std::optional<std::filesystem::path> begin(const Manifest& manifest, RunInfo run, bool retry_failures);

  void record(TaskRecord record);

  /// Call it several times a second.
  void sync_when_due() { journal_->sync_when_due(); }

  /// Writes the HDF5 file, and removes the journal.
  void finish(const Experiment& experiment);

 private:
  [[nodiscard]] bool has_results_outside(const Manifest& manifest) const;
  [[nodiscard]] std::filesystem::path copy_aside() const;

  std::filesystem::path store_;
  std::filesystem::path folder_;
  std::unique_ptr<File> lock_;
  Results results_;
  std::unique_ptr<JournalWriter> journal_;
};

}  // namespace seqsweep
