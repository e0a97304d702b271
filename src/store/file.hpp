#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>

namespace seqsweep {

/// An open file descriptor, for what streams cannot do: sync and reserve. Failures throw std::system_error.
class File {
 public:
  /// `flags` are those of open(2).
  File(std::filesystem::path path, int flags);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  void write(std::string_view bytes);
  void sync();

  /// Sets disk space aside for the file to grow into. False when there is none. Where the file system cannot
  /// reserve, it succeeds.
  bool reserve(std::size_t offset, std::size_t bytes);

 private:
  [[noreturn]] void fail(std::string_view action) const;

  std::filesystem::path path_;
  int descriptor_;
};

/// Makes a file's contents, or a folder's list of names, survive a power cut.
void sync_path(const std::filesystem::path& path);

/// A quota counts too.
bool means_disk_full(std::error_code error);

}  // namespace seqsweep
