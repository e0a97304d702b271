#include "store/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace seqsweep {

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail("open");
}

File::~File() {
  ::close(descriptor_);
}

void File::fail(std::string_view action) const {
  throw std::system_error(errno, std::generic_category(),
                          fmt::format("cannot {} '{}'", action, path_.string()));
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write to");
    if (written > 0) bytes.remove_prefix(written);
  }
}

void File::sync() {
  // Some network file systems cannot sync a folder, and say so with EINVAL.
  if (::fdatasync(descriptor_) != 0 && errno != EINVAL) fail("sync");
}

bool File::reserve(std::size_t offset, std::size_t bytes) {
  return ::fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
                     static_cast<off_t>(bytes)) == 0 ||
         !means_disk_full({errno, std::generic_category()});
}

bool means_disk_full(std::error_code error) {
  return error.value() == ENOSPC || error.value() == EDQUOT;
}

void sync_path(const std::filesystem::path& path) {
  File(path.empty() ? "." : path, O_RDONLY).sync();
}

}  // namespace seqsweep
