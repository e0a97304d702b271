#pragma once

#include "experiment/experiment.hpp"
#include "store/hdf5.hpp"
#include "store/journal.hpp"
#include "store/store_lock.hpp"

namespace seqsweep {

/// What a store and its journal hold, also while a run is going. Throws InputError if there is neither.
Results load_results(const std::filesystem::path& store, Detail detail = Detail::everything);

bool is_store(const std::filesystem::path& path);

/// The HDF5 file could not be written. Nothing is lost by that.
class StoreNotWritten : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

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
  void sync_when_due();

  /// Throws if another run has taken the store.
  void require_lock() const { lock_->require_held(); }

  /// Whether the run must stop, while the results that are on their way still fit.
  [[nodiscard]] bool lacks_room() const { return journal_->lacks_room(); }

  /// Writes the HDF5 file, and removes the journal.
  void finish(const Experiment& experiment);

  /// In place of a run: adds other stores of the same job, and writes the file.
  void merge(std::span<const std::string> others);

 private:
  void replace_file(const std::function<void(const hdf5::Group&)>& add_features);
  void clear_folder(bool with_segments) const;
  [[nodiscard]] bool has_results_outside(const Manifest& manifest) const;
  [[nodiscard]] std::filesystem::path copy_aside() const;

  std::filesystem::path store_;
  std::filesystem::path folder_;
  std::unique_ptr<StoreLock> lock_;
  Results results_;
  std::unique_ptr<JournalWriter> journal_;
};

}  // namespace seqsweep
