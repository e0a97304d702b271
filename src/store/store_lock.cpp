#include "store/store_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <condition_variable>
#include <fstream>

#include "base/text.hpp"
#include "store/journal.hpp"

namespace seqsweep {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr auto kHeartbeat = 2s;
constexpr auto kLease = 30s;

std::string first_line(const fs::path& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

/// Equal for processes that can see each other in /proc.
std::string this_machine() {
  return digest_of(first_line("/proc/sys/kernel/random/boot_id"),
                   fs::read_symlink("/proc/self/ns/pid").string(), getuid())
      .hex();
}

/// The start time tells it from a later process with the same number. Empty once it has died.
std::string lock_name(const std::string& process) {
  // After the command's name come the state, and in 20th place the start time. See proc(5).
  const std::string status = first_line("/proc/" + process + "/stat");
  const std::vector<std::string> fields =
      split(trim(std::string_view(status).substr(status.rfind(')') + 1)), ' ');
  if (fields.size() < 20 || fields[0] == "Z") return "";
  return fmt::format("{}-{}-{}.lock", this_machine(), process, fields[19]);
}

bool is_from_this_machine(const fs::path& lock) {
  return lock.filename().string().starts_with(this_machine() + '-');
}

fs::file_time_type last_touch(const fs::path& lock) {
  // NFS answers from its cache unless the file has just been opened.
  const std::ifstream opened(lock);
  std::error_code gone;
  return fs::last_write_time(lock, gone);
}

bool is_live(const fs::path& lock) {
  const std::string name = lock.filename();
  if (is_from_this_machine(lock)) return lock_name(split(name, '-')[1]) == name;
  return last_touch(lock) > fs::file_time_type::clock::now() - kLease;
}

/// Waits until another machine's lock is touched, or has run out.
bool proves_live(const fs::path& lock) {
  if (!is_live(lock) || is_from_this_machine(lock)) return is_live(lock);
  fmt::print(stderr, "A run on another machine had the store. Waiting up to {} s for a sign of life.\n",
             kLease.count());
  const fs::file_time_type seen = last_touch(lock);
  // By our own clock too, in case theirs is ahead.
  for (auto waited = 0ms; waited < kLease && is_live(lock); waited += 100ms) {
    if (last_touch(lock) > seen) return true;
    std::this_thread::sleep_for(100ms);
  }
  return false;
}

std::vector<fs::path> lock_files(const fs::path& store) {
  std::vector<fs::path> files;
  std::error_code missing;
  for (const fs::path& entry : fs::directory_iterator(journal_folder(store), missing)) {
    if (StoreLock::is_lock_file(entry)) files.push_back(entry);
  }
  return files;
}

}  // namespace

StoreLock::StoreLock(fs::path store)
    : store_(std::move(store)), file_(journal_folder(store_) / lock_name(fs::read_symlink("/proc/self"))) {
  try {
    clear_others();
    create_file();
    // Of two runs that start at once, the later to make its file sees the other's.
    clear_others();
  } catch (const InputError&) {
    release();
    throw;
  }
  heartbeat_ = std::jthread([this](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    for (std::condition_variable_any stopped; !stop.stop_requested();) {
      utimensat(AT_FDCWD, file_.c_str(), nullptr, 0);
      stopped.wait_for(lock, stop, kHeartbeat, [] { return false; });
    }
  });
}

StoreLock::~StoreLock() {
  release();
}

void StoreLock::create_file() const {
  try {
    fs::create_directories(file_.parent_path());
    const File created(file_, O_WRONLY | O_CREAT);
  } catch (const std::system_error& error) {
    throw InputError("cannot write beside '{}': {}. Choose another place with -o.", store_.string(),
                     error.code().message());
  }
}

void StoreLock::clear_others() const {
  for (const fs::path& other : lock_files(store_)) {
    if (other == file_) continue;
    if (proves_live(other))
      throw InputError("another run is writing '{}'. Wait for it, or choose another store with -o.",
                       store_.string());
    fs::remove(other);
  }
}

void StoreLock::release() const {
  std::error_code still_in_use;
  fs::remove(file_, still_in_use);
  fs::remove(file_.parent_path(), still_in_use);
}

void StoreLock::require_held() const {
  if (std::ifstream(file_)) return;
  throw std::runtime_error(
      fmt::format("this run has lost its lock on '{}', perhaps to another run, and stops.", store_.string()));
}

bool is_being_written(const fs::path& store) {
  return std::ranges::any_of(lock_files(store), is_live);
}

}  // namespace seqsweep
