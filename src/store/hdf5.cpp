#include "store/hdf5.hpp"

#include <fmt/format.h>
#include <hdf5.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace seqsweep::hdf5 {
namespace {

constexpr std::size_t kChunkBytes = 1 << 18;

template <class Status>
Status check(Status status) {
  if (status >= 0) return status;
  std::string cause;
  const H5E_walk2_t keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  throw std::runtime_error(cause);
}

Handle own(hid_t id) {
  return {new hid_t(check(id)), [](const hid_t* held) {
            H5Idec_ref(*held);
            delete held;
          }};
}

// A store is never changed in place, so it needs no lock. HDF5's own fails on Lustre and NFS.
Handle file_access() {
  H5dont_atexit();
  check(H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr));
  Handle access = own(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(*access, false, true));
  // The 1.8 format has checksums on its metadata, and every reader of the last fifteen years opens it.
  check(H5Pset_libver_bounds(*access, H5F_LIBVER_V18, H5F_LIBVER_LATEST));
  return access;
}

template <class Number>
hid_t native_type() {
  if constexpr (std::is_same_v<Number, std::uint8_t>) return H5T_NATIVE_UINT8;
  if constexpr (std::is_same_v<Number, std::uint16_t>) return H5T_NATIVE_UINT16;
  if constexpr (std::is_same_v<Number, std::uint32_t>) return H5T_NATIVE_UINT32;
  if constexpr (std::is_same_v<Number, std::int32_t>) return H5T_NATIVE_INT32;
  if constexpr (std::is_same_v<Number, std::uint64_t>) return H5T_NATIVE_UINT64;
  return std::is_same_v<Number, float> ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

Handle string_type(std::size_t width) {
  Handle type = own(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(*type, width));
  check(H5Tset_cset(*type, H5T_CSET_UTF8));
  check(H5Tset_strpad(*type, H5T_STR_NULLPAD));
  return type;
}

/// Fills `bytes`, which are zero, with `count` rows from `first` on.
using RowSource = std::function<void(std::size_t first, std::size_t count, char* bytes)>;

using Extent = std::array<hsize_t, 2>;

/// The second is 1 for a single column.
Extent extent_of(hid_t array) {
  const Handle space = own(H5Dget_space(array));
  if (H5Sget_simple_extent_ndims(*space) > 2) throw std::runtime_error("an array has too many dimensions");
  Extent extent{0, 1};
  check(H5Sget_simple_extent_dims(*space, extent.data(), nullptr));
  return extent;
}

Handle create_array(hid_t group, const std::string& name, hid_t type, std::size_t rows, std::size_t columns,
                    std::size_t chunk_rows, hsize_t most_rows) {
  const int rank = columns == 0 ? 1 : 2;
  const Handle layout = own(H5Pcreate(H5P_DATASET_CREATE));
  if (rows > 0) {
    check(H5Pset_chunk(*layout, rank, Extent{chunk_rows, columns}.data()));
    check(H5Pset_deflate(*layout, 1));
  }
  const Handle space = own(
      H5Screate_simple(rank, Extent{rows, columns}.data(), Extent{rows > 0 ? most_rows : 0, columns}.data()));
  return own(H5Dcreate2(group, name.c_str(), type, *space, H5P_DEFAULT, *layout, H5P_DEFAULT));
}

/// Returns the size of the zlib stream.
std::size_t deflate_chunk(std::vector<char>& chunk, std::vector<std::uint8_t>& packed) {
  thread_local std::vector<std::uint8_t> work(ISAL_DEF_LVL1_DEFAULT);
  // At worst the stream holds the bytes as they are, with five more in each 64 kB and its own frame.
  packed.resize(chunk.size() + chunk.size() / 1000 + 1000);
  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.level_buf = work.data();
  stream.level_buf_size = work.size();
  stream.gzip_flag = IGZIP_ZLIB;
  stream.end_of_stream = 1;
  stream.next_in = reinterpret_cast<std::uint8_t*>(chunk.data());
  stream.avail_in = chunk.size();
  stream.next_out = packed.data();
  stream.avail_out = packed.size();
  if (isal_deflate_stateless(&stream) != COMP_OK) throw std::runtime_error("a chunk could not be compressed");
  return stream.total_out;
}

/// Writes HDF5's standard gzip chunks, but packs them with ISA-L, which is many times faster than
/// the zlib inside HDF5. The stream's own checksum guards each chunk. `source` counts rows from `start`.
void fill_array(hid_t array, std::size_t start, const RowSource& source) {
  const Extent extent = extent_of(array);
  if (extent[0] == start) return;
  Extent chunk_shape{};
  check(H5Pget_chunk(*own(H5Dget_create_plist(array)), 2, chunk_shape.data()));
  std::vector<char> chunk(chunk_shape[0] * extent[1] * H5Tget_size(*own(H5Dget_type(array))));
  std::vector<std::uint8_t> packed;
  for (Extent corner{start, 0}; corner[0] < extent[0]; corner[0] += chunk_shape[0]) {
    std::ranges::fill(chunk, 0);
    source(corner[0] - start, std::min(chunk_shape[0], extent[0] - corner[0]), chunk.data());
    const std::size_t size = deflate_chunk(chunk, packed);
    check(H5Dwrite_chunk(array, H5P_DEFAULT, 0, corner.data(), size, packed.data()));
  }
}

void write_array(hid_t group, const std::string& name, hid_t type, std::size_t rows, std::size_t columns,
                 const RowSource& source) {
  const std::size_t row_bytes = std::max<std::size_t>(columns, 1) * H5Tget_size(type);
  const std::size_t chunk_rows = std::min(rows, std::max<std::size_t>(kChunkBytes / row_bytes, 1));
  fill_array(*create_array(group, name, type, rows, columns, chunk_rows, rows), 0, source);
}

/// The type of a row's items, and the rows. `width` counts a text's bytes, or a row's numbers.
template <class Item>
std::pair<Handle, RowSource> rows_of(const std::vector<Item>& items, std::size_t width) {
  if constexpr (std::is_same_v<Item, std::string>) {
    return {string_type(width), [&items, width](std::size_t first, std::size_t count, char* bytes) {
              for (std::size_t i = 0; i < count; ++i) {
                if (items[first + i].size() > width)
                  throw std::length_error("a text is wider than its column");
                std::ranges::copy(items[first + i], bytes + i * width);
              }
            }};
  } else {
    return {own(H5Tcopy(native_type<Item>())),
            [&items, width](std::size_t first, std::size_t count, char* bytes) {
              std::memcpy(bytes, &items[first * width], count * width * sizeof(Item));
            }};
  }
}

void write_attribute(hid_t group, const std::string& name, hid_t type, const void* value) {
  const Handle attribute =
      own(H5Acreate2(group, name.c_str(), type, *own(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(*attribute, type, value));
}

}  // namespace

Group Group::create_file(const std::filesystem::path& path) {
  return Group(own(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, *file_access())));
}

Group Group::open_file(const std::filesystem::path& path) {
  return Group(own(H5Fopen(path.c_str(), H5F_ACC_RDONLY, *file_access())));
}

bool has_file_attribute(const std::filesystem::path& path, const std::string& name) {
  try {
    return std::filesystem::is_regular_file(path) && Group::open_file(path).has_attribute(name);
  } catch (const std::runtime_error&) {
    return false;
  }
}

void Group::flush() const {
  check(H5Fflush(*handle_, H5F_SCOPE_GLOBAL));
}

Group Group::create_group(const std::string& name) const {
  return Group(own(H5Gcreate2(*handle_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
}

Group Group::open_group(const std::string& name) const {
  return Group(own(H5Gopen2(*handle_, name.c_str(), H5P_DEFAULT)));
}

void Group::copy_from(const Group& source, const std::string& name) const {
  check(H5Ocopy(*source.handle_, name.c_str(), *handle_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
}

void Group::set_attribute(const std::string& name, const std::string& text) const {
  const char* pointer = text.c_str();
  write_attribute(*handle_, name, *string_type(H5T_VARIABLE), static_cast<const void*>(&pointer));
}

void Group::set_attribute(const std::string& name, std::int64_t number) const {
  write_attribute(*handle_, name, H5T_NATIVE_INT64, &number);
}

bool Group::has_attribute(const std::string& name) const {
  return check(H5Aexists(*handle_, name.c_str())) > 0;
}

std::int64_t Group::number_attribute(const std::string& name) const {
  const Handle attribute = own(H5Aopen(*handle_, name.c_str(), H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(*own(H5Aget_space(*attribute))) != 1)
    throw std::runtime_error(name + " is not one number");
  std::int64_t number = 0;
  check(H5Aread(*attribute, H5T_NATIVE_INT64, &number));
  return number;
}

template <class Item>
void Group::write(const std::string& name, const std::vector<Item>& items, std::size_t columns) const {
  const std::size_t row_items = std::max<std::size_t>(columns, 1);
  std::size_t width = row_items;
  if constexpr (std::is_same_v<Item, std::string>) {
    for (const std::string& text : items) width = std::max(width, text.size());
  }
  const auto [type, source] = rows_of(items, width);
  write_array(*handle_, name, *type, items.size() / row_items, columns, source);
}

template <class Item>
void Group::append(const std::string& name, const std::vector<Item>& batch, std::size_t text_width) const {
  const auto [type, source] = rows_of(batch, std::is_same_v<Item, std::string> ? text_width : 1);
  if (check(H5Lexists(*handle_, name.c_str(), H5P_DEFAULT)) == 0)
    return fill_array(*create_array(*handle_, name, *type, batch.size(), 0, batch.size(), H5S_UNLIMITED), 0,
                      source);
  const Handle array = own(H5Dopen2(*handle_, name.c_str(), H5P_DEFAULT));
  const std::size_t start = extent_of(*array)[0];
  check(H5Dset_extent(*array, Extent{start + batch.size(), 1}.data()));
  fill_array(*array, start, source);
}

std::size_t Group::rows(const std::string& name) const {
  return extent_of(*own(H5Dopen2(*handle_, name.c_str(), H5P_DEFAULT)))[0];
}

template <class Number>
void Group::write_rows(const std::string& name, std::size_t rows, std::size_t columns,
                       const std::function<void(std::size_t, Number*)>& fill_row) const {
  write_array(*handle_, name, native_type<Number>(), rows, columns,
              [&](std::size_t first, std::size_t count, char* bytes) {
                for (std::size_t i = 0; i < count; ++i)
                  fill_row(first + i, reinterpret_cast<Number*>(bytes) + i * columns);
              });
}

template <class Item>
std::vector<Item> Group::read(const std::string& name, std::size_t first, std::size_t most) const {
  const Handle array = own(H5Dopen2(*handle_, name.c_str(), H5P_DEFAULT));
  Extent extent = extent_of(*array);
  extent[0] = std::min<hsize_t>(extent[0] - std::min<hsize_t>(first, extent[0]), most);
  std::vector<Item> items(extent[0] * extent[1]);
  if (items.empty()) return items;
  const Handle stored = own(H5Dget_space(*array));
  check(
      H5Sselect_hyperslab(*stored, H5S_SELECT_SET, Extent{first, 0}.data(), nullptr, extent.data(), nullptr));
  const Handle wanted = own(H5Screate_simple(H5Sget_simple_extent_ndims(*stored), extent.data(), nullptr));
  if constexpr (std::is_same_v<Item, std::string>) {
    const std::size_t width = H5Tget_size(*own(H5Dget_type(*array)));
    std::vector<char> letters(items.size() * width);
    check(H5Dread(*array, *string_type(width), *wanted, *stored, H5P_DEFAULT, letters.data()));
    for (std::size_t i = 0; i < items.size(); ++i)
      items[i].assign(&letters[i * width], strnlen(&letters[i * width], width));
  } else {
    check(H5Dread(*array, native_type<Item>(), *wanted, *stored, H5P_DEFAULT, items.data()));
  }
  return items;
}

#define SEQSWEEP_ARRAYS_OF(Item)                                                                \
  template void Group::write(const std::string&, const std::vector<Item>&, std::size_t) const;  \
  template void Group::append(const std::string&, const std::vector<Item>&, std::size_t) const; \
  template std::vector<Item> Group::read(const std::string&, std::size_t, std::size_t) const;

SEQSWEEP_ARRAYS_OF(std::uint8_t)
SEQSWEEP_ARRAYS_OF(std::int32_t)
SEQSWEEP_ARRAYS_OF(std::uint32_t)
SEQSWEEP_ARRAYS_OF(std::uint64_t)
SEQSWEEP_ARRAYS_OF(float)
SEQSWEEP_ARRAYS_OF(double)
SEQSWEEP_ARRAYS_OF(std::string)

template void Group::write_rows(const std::string&, std::size_t, std::size_t,
                                const std::function<void(std::size_t, std::uint8_t*)>&) const;
template void Group::write_rows(const std::string&, std::size_t, std::size_t,
                                const std::function<void(std::size_t, std::uint16_t*)>&) const;
template void Group::write_rows(const std::string&, std::size_t, std::size_t,
                                const std::function<void(std::size_t, float*)>&) const;

}  // namespace seqsweep::hdf5
