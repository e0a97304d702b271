#include "cli/output_file.hpp"

#include <unistd.h>

#include "cli/command.hpp"
#include "store/model_file.hpp"
#include "store/store.hpp"

namespace seqsweep {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path, const std::vector<fs::path>& inputs)
    : path_(std::move(path)), written_(path_) {
  if (path_.empty()) return;
  if (is_store(path_))
    throw InputError("'{}' holds the results of a run. Choose another file.", path_.string());
  if (is_model(path_)) throw InputError("'{}' holds a model. Choose another file.", path_.string());
  for (const fs::path& input : inputs) {
    std::error_code either_is_missing;
    if (fs::equivalent(input, path_, either_is_missing))
      throw InputError("'{}' is the input. Choose another file for the output.", path_.string());
  }
  // A pipe, a device or a link is written to, and not replaced.
  const fs::file_status status = fs::symlink_status(path_);
  if (!fs::exists(status) || fs::is_regular_file(status)) written_.concat(fmt::format(".{}.part", getpid()));
  file_.open(written_, std::ios::binary);
  if (!file_)
    throw InputError("cannot write '{}': {}.", path_.string(), std::generic_category().message(errno));
}

OutputFile::~OutputFile() {
  std::error_code already_renamed;
  if (written_ != path_) fs::remove(written_, already_renamed);
}

void OutputFile::write(std::string_view text) {
  if (path_.empty()) return print(text);
  file_ << text;
  check();
}

void OutputFile::finish() {
  if (path_.empty()) return;
  file_.close();
  check();
  if (written_ != path_) fs::rename(written_, path_);
}

void OutputFile::check() const {
  if (file_.fail())
    throw std::system_error(errno, std::generic_category(), fmt::format("cannot write '{}'", path_.string()));
}

}  // namespace seqsweep
