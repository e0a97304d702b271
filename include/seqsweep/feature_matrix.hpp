#pragma once

#include <bit>

#include <boost/align/aligned_allocator_adaptor.hpp>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "seqsweep/digest.hpp"
#include "seqsweep/indices.hpp"

namespace seqsweep {

/// Over the plain allocator, since glibc's aligned one fails to reuse freed blocks and can double the memory.
template <class Number>
using Aligned = std::vector<Number, boost::alignment::aligned_allocator_adaptor<std::allocator<Number>, 64>>;

constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/// Dense rows and the vectors that meet them are padded with zeros to whole vectors of the widest
/// CPU, so that kernels need no tail loops.
constexpr std::size_t padded(std::size_t count) {
  return round_up(count, 16);
}

constexpr std::size_t words_for(std::size_t bits) {
  return (bits + 63) / 64;
}

/// From narrowest to most general.
enum class Storage : std::uint8_t { bits, counts, reals, sparse };

/// The numbers of a matrix while it is being filled. Only the arrays of its storage are in use.
struct FeatureData {
  Storage storage = Storage::bits;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t stride = 0;  ///< Array elements from one dense row to the next.
  Aligned<std::uint64_t> bits;
  Aligned<std::uint16_t> counts;
  Aligned<float> reals;                 ///< Also the values of sparse rows.
  Indices sparse_columns;               ///< Ascending within a row.
  std::vector<std::size_t> row_starts;  ///< Into the sparse arrays, with one entry past the last row.

  FeatureData() = default;
  /// All zeros.
  FeatureData(Storage kind, std::size_t row_count, std::size_t column_count);

  /// Sets a value that is still zero. Sparse matrices must be filled in reading order.
  void put(std::size_t row, std::size_t column, float value) {
    if (storage == Storage::bits) {
      bits[row * stride + column / 64] |= std::uint64_t{value != 0} << column % 64;
    } else if (storage == Storage::counts) {
      counts[row * stride + column] = static_cast<std::uint16_t>(value);
    } else if (storage == Storage::reals) {
      reals[row * stride + column] = value;
    } else if (value != 0) {
      row_starts.resize(row + 1, reals.size());
      sparse_columns.push_back(static_cast<std::uint32_t>(column));
      reals.push_back(value);
    }
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, storage, rows, columns, stride, bits, counts, reals, sparse_columns,
                     row_starts);
  }
};

/// An immutable matrix with one row a record. Copies share their numbers.
class FeatureMatrix {
 public:
  FeatureMatrix();
  explicit FeatureMatrix(FeatureData data);

  /// From row-major values, in the narrowest dense storage that holds them exactly.
  static FeatureMatrix from_values(std::size_t rows, std::size_t columns, std::span<const float> values);

  /// The blocks side by side. Large ones of different storage stay apart until their rows are read, since a
  /// selector may well drop most columns first.
  static FeatureMatrix concatenate(std::span<const FeatureMatrix> blocks);

  [[nodiscard]] const FeatureData& data() const {
    if (has_parts_) join_parts();
    return *data_;
  }
  [[nodiscard]] Storage storage() const { return data_->storage; }
  [[nodiscard]] bool is_dense() const { return storage() == Storage::counts || storage() == Storage::reals; }
  [[nodiscard]] std::size_t rows() const { return data_->rows; }
  [[nodiscard]] std::size_t columns() const { return data_->columns; }
  [[nodiscard]] std::size_t bytes() const;

  /// Columns for each position, where columns go along the sequence. Otherwise 1.
  [[nodiscard]] std::size_t channels() const { return channels_; }
  [[nodiscard]] FeatureMatrix with_channels(std::size_t count) const;

  /// A hash of the contents, computed on first use.
  [[nodiscard]] Digest fingerprint() const;

  [[nodiscard]] float at(std::size_t row, std::size_t column) const;

  /// Writes all of a row's values, zeros too.
  void copy_row(std::size_t row, float* values) const;

  /// Calls `visit(column, value)` in column order.
  template <class Visit>
  void for_each_nonzero(std::size_t row, Visit visit) const;

  [[nodiscard]] FeatureMatrix take_rows(IndexSpan rows) const;

  [[nodiscard]] FeatureMatrix take_columns(IndexSpan columns) const;
  /// `storage` must be able to hold the values.
  [[nodiscard]] FeatureMatrix stored_as(Storage storage) const;

  /// The same matrix, as a source: rows taken from it, at any remove, remember where they came from.
  /// Products between its rows can then be computed once for all folds.
  [[nodiscard]] FeatureMatrix as_source() const;

  struct Origin;
  /// Null unless this is a source, or rows of one.
  [[nodiscard]] const Origin* origin() const { return origin_.get(); }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    FeatureData copy = data();
    serialize_fields(archive, copy);
    if (Archive::is_loading::value) *this = FeatureMatrix(std::move(copy));
  }

 private:
  struct Shared;

  explicit FeatureMatrix(std::vector<FeatureMatrix> parts);

  void join_parts() const;
  [[nodiscard]] FeatureMatrix take_columns_of_parts(IndexSpan columns) const;

  bool has_parts_ = false;
  std::size_t channels_ = 1;
  std::shared_ptr<const Shared> shared_;
  const FeatureData* data_;
  std::shared_ptr<const Origin> origin_;
};

struct FeatureMatrix::Origin {
  FeatureMatrix source;
  Indices rows;
};

template <class Visit>
void FeatureMatrix::for_each_nonzero(std::size_t row, Visit visit) const {
  const FeatureData& matrix = data();
  const auto visit_dense = [&](const auto* values) {
    for (std::size_t column = 0; column < matrix.columns; ++column) {
      if (values[column] != 0) visit(column, static_cast<float>(values[column]));
    }
  };
  switch (matrix.storage) {
    case Storage::bits:
      for (std::size_t word = 0; word < matrix.stride; ++word) {
        for (auto left = matrix.bits[row * matrix.stride + word]; left != 0; left &= left - 1) {
          visit(word * 64 + std::countr_zero(left), 1.0F);
        }
      }
      return;
    case Storage::counts:
      return visit_dense(matrix.counts.data() + row * matrix.stride);
    case Storage::reals:
      return visit_dense(matrix.reals.data() + row * matrix.stride);
    case Storage::sparse:
      for (std::size_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i) {
        visit(std::size_t{matrix.sparse_columns[i]}, matrix.reals[i]);
      }
  }
}

}  // namespace seqsweep
