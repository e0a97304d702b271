#include "store/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

namespace seqsweep {
namespace {

struct flock whole_file_lock() {
  struct flock lock{};
  lock.l_type = F_WRLCK;
  return lock;
}

}  // namespace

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

bool File::try_lock() {
  struct flock lock = whole_file_lock();
  return ::fcntl(descriptor_, F_OFD_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

bool File::is_locked_elsewhere() const {
  struct flock lock = whole_file_lock();
  return ::fcntl(descriptor_, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool File::was_removed() const {
  struct stat status{};
  return ::fstat(descriptor_, &status) != 0 || status.st_nlink == 0;
}

void sync_path(const std::filesystem::path& path) {
  File(path.empty() ? "." : path, O_RDONLY).sync();
}

}  // namespace seqsweep
