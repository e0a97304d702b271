#pragma once

#include <filesystem>
#include <thread>

namespace seqsweep {

/// The right to write a store. It does not rest on flock, which cluster file systems often lack, or honour
/// within one node only.
///
/// A writer puts a file named after its process in the journal's folder, and keeps touching it. Another's
/// file counts while that process lives, or from another machine, until it has lain untouched for a lease.
class StoreLock {
 public:
  /// Throws InputError if another run has the store. It may wait for a lease to find out.
  explicit StoreLock(std::filesystem::path store);
  /// Removes the folder too, if that leaves it empty.
  ~StoreLock();
  StoreLock(const StoreLock&) = delete;
  StoreLock& operator=(const StoreLock&) = delete;

  /// Throws if this process stood still for so long that another run took the store.
  void require_held() const;

  static bool is_lock_file(const std::filesystem::path& path) { return path.extension() == ".lock"; }

 private:
  void create_file() const;
  void clear_others() const;
  void release() const;

  std::filesystem::path store_;
  std::filesystem::path file_;
  std::jthread heartbeat_;
};

bool is_being_written(const std::filesystem::path& store);

}  // namespace seqsweep
