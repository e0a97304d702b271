#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace seqsweep::hdf5 {

/// Closes an HDF5 identifier when its last copy goes.
using Handle = std::shared_ptr<const std::int64_t>;

/// The few things that a store needs of HDF5. Failures throw std::runtime_error.
class Group {
 public:
  static Group create_file(const std::filesystem::path& path);
  static Group open_file(const std::filesystem::path& path);

  /// Call it on the file's own group: closing would hide a failed write.
  void flush() const;

  [[nodiscard]] Group create_group(const std::string& name) const;
  [[nodiscard]] Group open_group(const std::string& name) const;

  /// Copies a member of `source`, with all that is in it.
  void copy_from(const Group& source, const std::string& name) const;

  void set_attribute(const std::string& name, const std::string& text) const;
  void set_attribute(const std::string& name, std::int64_t number) const;
  [[nodiscard]] bool has_attribute(const std::string& name) const;
  [[nodiscard]] std::int64_t number_attribute(const std::string& name) const;

  /// Writes a compressed and checksummed array. With `columns` it has two dimensions.
  /// Strings become UTF-8 of one width, which compresses where those of varying width do not.
  template <class Item>
  void write(const std::string& name, const std::vector<Item>& items, std::size_t columns = 0) const;

  /// A matrix that is produced row by row, and never held whole. Each row starts as zeros.
  template <class Number>
  void write_rows(const std::string& name, std::size_t rows, std::size_t columns,
                  const std::function<void(std::size_t, Number*)>& fill_row) const;

  /// Makes a column, or lengthens it. All batches but the last must be as long as the first.
  template <class Item>
  void append(const std::string& name, const std::vector<Item>& batch, std::size_t text_width) const;

  [[nodiscard]] std::size_t rows(const std::string& name) const;

  /// The rows of an array from `first` on, `most` at most, flattened.
  template <class Item>
  [[nodiscard]] std::vector<Item> read(const std::string& name, std::size_t first = 0,
                                       std::size_t most = SIZE_MAX) const;

 private:
  explicit Group(Handle handle) : handle_(std::move(handle)) {}

  Handle handle_;
};

/// False too where there is no such file, or it is not HDF5.
bool has_file_attribute(const std::filesystem::path& path, const std::string& name);

}  // namespace seqsweep::hdf5
