#pragma once

#include <filesystem>
#include <string_view>

namespace seqsweep {

/// An open file descriptor, for what streams cannot do: sync and lock. Failures throw std::system_error.
class File {
 public:
  /// `flags` are those of open(2).
  File(std::filesystem::path path, int flags);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  void write(std::string_view bytes);
  void sync();

  /// False when another open file holds the lock. The system drops it when its holder dies.
  /// Where the file system has no locks, it succeeds.
  bool try_lock();
  [[nodiscard]] bool is_locked_elsewhere() const;
  [[nodiscard]] bool was_removed() const;

 private:
  [[noreturn]] void fail(std::string_view action) const;

  std::filesystem::path path_;
  int descriptor_;
};

/// Makes a file's contents, or a folder's list of names, survive a power cut.
void sync_path(const std::filesystem::path& path);

}  // namespace seqsweep
