#include "store/store.hpp"

#include <algorithm>

#include "store/store_file.hpp"
#include "store/tables.hpp"

namespace seqsweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kVersionAttribute = "seqsweep_format";

Results read_store_file(const fs::path& store, Detail detail) {
  std::int64_t version = 0;
  try {
    const auto file = hdf5::Group::open_file(store);
    if (!file.has_attribute(kVersionAttribute)) throw std::runtime_error("it has no format version");
    version = file.number_attribute(kVersionAttribute);
    if (version <= tables::kFormatVersion) {
      Results results;
      results.manifest = read_manifest(file);
      read_results(file, results, detail);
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
Results load_any(const fs::path& store, Detail detail) {
  // The journal first: a run that ends meanwhile replaces the file before it removes the journal.
  std::vector<Segment> segments = open_segments(journal_folder(store));
  Results results = fs::exists(store) ? read_store_file(store, detail) : Results();
  const std::uint32_t first_unmerged = results.next_run_number();
  for (Segment& segment : segments) {
    if (segment.number >= first_unmerged) replay_segment(segment.file, results);
  }
  return results;
}

/// The same folds, under the same names.
bool is_same_job(const Manifest& a, const Manifest& b) {
  const auto key = [](const Manifest::Trial& trial) {
    return std::tie(trial.identity, trial.protocol, trial.pipeline);
  };
  return a.resolved_job == b.resolved_job && a.keeps_every_repeat == b.keeps_every_repeat &&
         std::ranges::equal(a.trials, b.trials, {}, key, key);
}

}  // namespace

Results load_results(const fs::path& store, Detail detail) {
  Results results = load_any(store, detail);
  if (results.runs.empty()) throw InputError("there is no store at '{}'.", store.string());
  return results;
}

bool is_store(const fs::path& path) {
  return hdf5::has_file_attribute(path, kVersionAttribute);
}

StoreWriter::StoreWriter(fs::path store) : store_(std::move(store)), folder_(journal_folder(store_)) {
  if (fs::is_directory(store_))
    throw InputError("'{}' is a folder. Give -o a file name, such as results/job.h5.", store_.string());
  lock_ = std::make_unique<StoreLock>(store_);
  results_ = load_any(store_, Detail::everything);
  clear_folder(false);
}

void StoreWriter::clear_folder(bool with_segments) const {
  for (const fs::path& entry : fs::directory_iterator(folder_)) {
    if (entry.extension() == ".log" && !with_segments) {
      // Cutting a segment to its own length frees the space that was reserved for it.
      fs::resize_file(entry, fs::file_size(entry));
    } else if (!StoreLock::is_lock_file(entry)) {
      fs::remove(entry);
    }
  }
}

bool StoreWriter::has_results_outside(const Manifest& manifest) const {
  if (results_.runs.empty() || is_same_job(results_.manifest, manifest)) return false;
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
  const auto copy_durably = [&](const fs::path& from, const fs::path& to) {
    fs::copy_file(from, folder_ / "copy");
    sync_path(folder_ / "copy");
    fs::create_directories(fs::absolute(to).parent_path());
    fs::rename(folder_ / "copy", to);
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
  run.number = results_.next_run_number();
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

void StoreWriter::sync_when_due() {
  if (journal_->sync_when_due()) require_lock();
}

void StoreWriter::finish(const Experiment& experiment) {
  journal_->sync();
  journal_.reset();
  require_lock();
  clear_folder(false);
  replace_file([&](const hdf5::Group& file) { write_features(file, experiment); });
}

void StoreWriter::merge(std::span<const std::string> others) {
  fs::path with_features = store_;
  for (const std::string& path : others) {
    if (is_being_written(path))
      throw InputError("a run is writing '{}'. Wait for it, and merge into another store.", path);
    Results other = load_results(path);
    if (results_.runs.empty()) results_.manifest = other.manifest;
    if (!is_same_job(results_.manifest, other.manifest)) {
      throw InputError(
          "'{}' is from another job, other data or other options than '{}'. Only shards of one job merge.",
          path, &path == others.data() ? store_.string() : others.front());
    }
    results_.absorb(std::move(other));
    if (fs::exists(path)) with_features = path;
  }
  replace_file([&](const hdf5::Group& file) {
    if (fs::exists(with_features)) file.copy_from(hdf5::Group::open_file(with_features), "features");
  });
}

void StoreWriter::replace_file(const std::function<void(const hdf5::Group&)>& add_features) {
  const fs::path aside = folder_ / fmt::format("{}.new", results_.runs.back().number);
  try {
    const auto file = hdf5::Group::create_file(aside);
    file.set_attribute(kVersionAttribute, tables::kFormatVersion);
    file.set_attribute("kernels", fmt::format("{}", fmt::join(results_.kernels(), ",")));
    if (results_.manifest.has_optimistic())
      file.set_attribute("optimistic", "Pipelines whose fit_on is all have seen their test rows.");
    write_manifest(file, results_.manifest);
    write_results(file, results_);
    add_features(file);
    file.flush();
  } catch (const std::exception& error) {
    fs::remove(aside);
    throw StoreNotWritten(fmt::format("cannot write '{}' ({}).", store_.string(), error.what()));
  }
  sync_path(aside);
  require_lock();
  fs::rename(aside, store_);
  sync_path(store_.parent_path());
  clear_folder(true);
  lock_.reset();
}

}  // namespace seqsweep
