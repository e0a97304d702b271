#include "store/store.hpp"

#include <fcntl.h>

#include <algorithm>

#include "store/store_file.hpp"
#include "store/tables.hpp"

namespace seqsweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kVersionAttribute = "seqsweep_format";

Results read_store_file(const fs::path& store) {
  std::int64_t version = 0;
  try {
    const auto file = hdf5::Group::open_file(store);
    if (!file.has_attribute(kVersionAttribute)) throw std::runtime_error("it has no format version");
    version = file.number_attribute(kVersionAttribute);
    if (version <= tables::kFormatVersion) {
      Results results;
      results.manifest = read_manifest(file);
      read_results(file, results);
      return results;
    }
  } catch (const std::exception& error) {
    throw InputError("'{}' is not a seqsweep store, or is damaged ({}). It was left as it is.",
                     store.string(), error.what());
  }
  throw InputError("'{}' has format {}, from a newer seqsweep. This one reads up to {}.", store.string(),
                   version, tables::kFormatVersion);
}

/// Empty where there is no store yet.
Results load_any(const fs::path& store) {
  // The journal first: a run that ends meanwhile replaces the file before it removes the journal.
  const std::vector<Segment> segments = read_segments(journal_folder(store));
  Results results = fs::exists(store) ? read_store_file(store) : Results();
  const std::uint32_t merged = results.runs.empty() ? 0 : results.runs.back().number;
  for (const Segment& segment : segments) {
    if (segment.number > merged) replay_segment(segment.bytes, results);
  }
  return results;
}

std::unique_ptr<File> take_lock(const fs::path& store) {
  while (true) {
    std::unique_ptr<File> lock;
    try {
      fs::create_directories(journal_folder(store));
      lock = std::make_unique<File>(journal_folder(store) / "lock", O_RDWR | O_CREAT);
    } catch (const std::system_error& error) {
      throw InputError("cannot write beside '{}': {}. Choose another place with -o.", store.string(),
                       error.code().message());
    }
    if (!lock->try_lock())
      throw InputError("another run is writing '{}'. Wait for it, or choose another store with -o.",
                       store.string());
    if (!lock->was_removed()) return lock;
  }
}

}  // namespace

Results load_results(const fs::path& store) {
  Results results = load_any(store);
  if (results.runs.empty()) throw InputError("there is no store at '{}'.", store.string());
  return results;
}

bool is_store(const fs::path& path) {
  try {
    return fs::is_regular_file(path) && hdf5::Group::open_file(path).has_attribute(kVersionAttribute);
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool is_being_written(const fs::path& store) {
  try {
    return File(journal_folder(store) / "lock", O_RDONLY).is_locked_elsewhere();
  } catch (const std::system_error&) {
    return false;
  }
}

StoreWriter::StoreWriter(fs::path store) : store_(std::move(store)), folder_(journal_folder(store_)) {
  if (fs::is_directory(store_))
    throw InputError("'{}' is a folder. Give -o a file name, such as results/job.h5.", store_.string());
  lock_ = take_lock(store_);
  try {
    results_ = load_any(store_);
  } catch (const InputError&) {
    if (read_segments(folder_).empty()) fs::remove_all(folder_);
    throw;
  }
}

bool StoreWriter::has_results_outside(const Manifest& manifest) const {
  if (results_.runs.empty()) return false;
  const auto before = results_.manifest.fold_places();
  const auto now = manifest.fold_places();
  return std::ranges::any_of(results_.started_folds(), [&](const Digest& fold) {
    return before.contains(fold) && !now.contains(fold);
  });
}

fs::path StoreWriter::copy_aside() const {
  fs::path copy;
  for (int number = 1; copy.empty() || fs::exists(copy) || fs::exists(journal_folder(copy)); ++number) {
    copy = fs::path(store_).replace_extension(fmt::format("{}{}", number, store_.extension().string()));
  }
  const auto copy_durably = [](const fs::path& from, const fs::path& to) {
    fs::create_directories(fs::absolute(to).parent_path());
    fs::copy_file(from, to);
    sync_path(to);
    sync_path(to.parent_path());
  };
  if (fs::exists(store_)) copy_durably(store_, copy);
  for (const fs::path& entry : fs::directory_iterator(folder_)) {
    if (entry.extension() == ".log") copy_durably(entry, journal_folder(copy) / entry.filename());
  }
  return copy;
}

std::optional<fs::path> StoreWriter::begin(const Manifest& manifest, RunInfo run, bool retry_failures) {
  std::optional<fs::path> copy;
  if (has_results_outside(manifest)) copy = copy_aside();
  run.number = results_.runs.empty() ? 1 : results_.runs.back().number + 1;
  journal_ = std::make_unique<JournalWriter>(folder_, RunStart{run, manifest, retry_failures});
  results_.runs.push_back(std::move(run));
  results_.manifest = manifest;
  if (retry_failures) results_.forget_failures();
  return copy;
}

void StoreWriter::record(TaskRecord record) {
  record.timing.run = results_.runs.back().number;
  journal_->append(record);
  results_.add(std::move(record));
}

void StoreWriter::finish(const Experiment& experiment) {
  journal_->sync();
  const fs::path aside = folder_ / "store.new";
  try {
    const auto file = hdf5::Group::create_file(aside);
    file.set_attribute(kVersionAttribute, tables::kFormatVersion);
    file.set_attribute("kernels", fmt::format("{}", fmt::join(results_.kernels(), ",")));
    if (results_.manifest.has_optimistic())
      file.set_attribute("optimistic", "Pipelines whose fit_on is all have seen their test rows.");
    write_manifest(file, results_.manifest);
    write_results(file, results_);
    write_features(file, experiment);
    file.flush();
  } catch (const std::exception& error) {
    fs::remove(aside);
    throw std::runtime_error(fmt::format(
        "cannot write '{}' ({}). The results are safe in its journal; run again when there is room",
        store_.string(), error.what()));
  }
  sync_path(aside);
  fs::rename(aside, store_);
  sync_path(store_.parent_path());
  journal_.reset();
  // The lock goes last, and the folder stays if another run has entered it since.
  for (const fs::path& entry : fs::directory_iterator(folder_)) {
    if (entry.extension() == ".log") fs::remove(entry);
  }
  fs::remove(folder_ / "lock");
  lock_.reset();
  std::error_code still_in_use;
  fs::remove(folder_, still_in_use);
}

}  // namespace seqsweep
