#include "seqsweep/feature_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <mutex>
#include <utility>

#include "base/allocation.hpp"
#include "numeric/bit_columns.hpp"
#include "seqsweep/cache.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kMostColumnsToMix = 8192;

/// Calls `use(source array, target array)` with the arrays of a dense storage.
void with_dense_arrays(const FeatureData& source, FeatureData& target, auto use) {
  if (source.storage == Storage::bits) use(source.bits.data(), target.bits.data());
  if (source.storage == Storage::counts) use(source.counts.data(), target.counts.data());
  if (source.storage == Storage::reals) use(source.reals.data(), target.reals.data());
}

Storage widest_storage(std::span<const FeatureMatrix> blocks) {
  return std::ranges::max(blocks, {}, &FeatureMatrix::storage).storage();
}

std::size_t total_columns(std::span<const FeatureMatrix> blocks) {
  std::size_t columns = 0;
  for (const FeatureMatrix& block : blocks) columns += block.columns();
  return columns;
}

FeatureData take_sparse_columns(const FeatureMatrix& matrix, IndexSpan columns) {
  Indices order = all_indices(columns.size());
  if (!std::ranges::is_sorted(columns))
    std::ranges::sort(order, {}, [&](std::size_t i) { return columns[i]; });
  Indices ascending(columns.size());
  std::ranges::transform(order, ascending.begin(), [&](std::size_t i) { return columns[i]; });
  FeatureData taken(Storage::sparse, matrix.rows(), columns.size());
  std::vector<std::pair<std::uint32_t, float>> entries;
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    entries.clear();
    auto next = ascending.begin();
    matrix.for_each_nonzero(row, [&](std::size_t column, float value) {
      next = std::lower_bound(next, ascending.end(), column);
      if (next != ascending.end() && *next == column)
        entries.emplace_back(order[next - ascending.begin()], value);
    });
    std::ranges::sort(entries);
    for (const auto& [column, value] : entries) taken.put(row, column, value);
  }
  return taken;
}

FeatureData join_as(Storage storage, std::span<const FeatureMatrix> blocks) {
  FeatureData joined(storage, blocks.front().rows(), total_columns(blocks));
  for (std::size_t row = 0; row < joined.rows; ++row) {
    std::size_t offset = 0;
    for (const FeatureMatrix& block : blocks) {
      if (storage == Storage::reals) {
        block.copy_row(row, joined.reals.data() + row * joined.stride + offset);
      } else {
        block.for_each_nonzero(
            row, [&](std::size_t column, float value) { joined.put(row, offset + column, value); });
      }
      offset += block.columns();
    }
  }
  return joined;
}

}  // namespace

FeatureData::FeatureData(Storage kind, std::size_t row_count, std::size_t column_count)
    : storage(kind), rows(row_count), columns(column_count) {
  if (storage == Storage::sparse) return;
  stride = storage == Storage::bits ? words_for(columns) : padded(columns);
  if (storage == Storage::bits) resize_large(bits, rows * stride);
  if (storage == Storage::counts) resize_large(counts, rows * stride);
  if (storage == Storage::reals) resize_large(reals, rows * stride);
}

struct FeatureMatrix::Shared {
  mutable FeatureData data;  // With parts, its arrays are filled on first use.
  std::vector<FeatureMatrix> parts;
  mutable std::once_flag joined;
  mutable std::once_flag hashed;
  mutable Digest fingerprint;
};

FeatureMatrix::FeatureMatrix() : FeatureMatrix(FeatureData()) {}

FeatureMatrix::FeatureMatrix(FeatureData data) {
  if (data.storage == Storage::sparse) data.row_starts.resize(data.rows + 1, data.reals.size());
  auto shared = std::make_shared<Shared>();
  shared->data = std::move(data);
  data_ = &shared->data;
  shared_ = std::move(shared);
}

FeatureMatrix::FeatureMatrix(std::vector<FeatureMatrix> parts) : has_parts_(true) {
  auto shared = std::make_shared<Shared>();
  shared->data = FeatureData(widest_storage(parts), 0, total_columns(parts));
  shared->data.rows = parts.front().rows();
  shared->parts = std::move(parts);
  data_ = &shared->data;
  shared_ = std::move(shared);
}

void FeatureMatrix::join_parts() const {
  std::call_once(shared_->joined, [&] {
    FeatureData joined = join_as(storage(), shared_->parts);
    shared_->data.counts = std::move(joined.counts);
    shared_->data.reals = std::move(joined.reals);
  });
}

FeatureMatrix FeatureMatrix::take_columns_of_parts(IndexSpan columns) const {
  FeatureData taken(storage(), rows(), columns.size());
  std::size_t first = 0;
  for (const FeatureMatrix& part : shared_->parts) {
    const Indices places =
        indices_where(columns.size(), [&](std::size_t i) { return columns[i] - first < part.columns(); });
    Indices own(places.size());
    for (std::size_t i = 0; i < own.size(); ++i)
      own[i] = static_cast<std::uint32_t>(columns[places[i]] - first);
    first += part.columns();
    if (own.empty()) continue;
    const FeatureMatrix piece = part.take_columns(own);
    if (own.size() == columns.size()) return piece.stored_as(storage());
    for (std::size_t row = 0; row < rows(); ++row) {
      piece.for_each_nonzero(row,
                             [&](std::size_t column, float value) { taken.put(row, places[column], value); });
    }
  }
  return FeatureMatrix(std::move(taken));
}

FeatureMatrix FeatureMatrix::from_values(std::size_t rows, std::size_t columns,
                                         std::span<const float> values) {
  const auto all_whole_up_to = [&](float limit) {
    return std::ranges::all_of(
        values, [&](float value) { return value >= 0 && value <= limit && value == std::floor(value); });
  };
  Storage storage = Storage::reals;
  if (all_whole_up_to(std::numeric_limits<std::uint16_t>::max())) {
    storage = all_whole_up_to(1) ? Storage::bits : Storage::counts;
  }
  FeatureData data(storage, rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column)
      data.put(row, column, values[row * columns + column]);
  }
  return FeatureMatrix(std::move(data));
}

FeatureMatrix FeatureMatrix::concatenate(std::span<const FeatureMatrix> blocks) {
  if (blocks.size() == 1) return blocks.front();
  const Storage widest = widest_storage(blocks);
  const bool is_mixed = std::ranges::any_of(
      blocks, [&](const FeatureMatrix& block) { return block.storage() != widest || block.has_parts_; });
  if (is_mixed && widest != Storage::sparse && total_columns(blocks) > kMostColumnsToMix)
    return FeatureMatrix(std::vector(blocks.begin(), blocks.end()));
  const Origin* first = blocks.front().origin();
  const auto is_like_first = [&](const FeatureMatrix& block) {
    return block.origin_ && block.origin_->source.rows() == first->source.rows() &&
           block.origin_->rows == first->rows;
  };
  if (std::ranges::all_of(blocks, is_like_first)) {
    Digest key = digest_of("joined");
    std::vector<FeatureMatrix> sources;
    for (const FeatureMatrix& block : blocks)
      key = key.with(sources.emplace_back(block.origin_->source).fingerprint());
    return cached(key, [&] { return concatenate(sources).as_source(); })->take_rows(first->rows);
  }
  return FeatureMatrix(join_as(widest, blocks));
}

std::size_t FeatureMatrix::bytes() const {
  if (has_parts_)
    return std::transform_reduce(shared_->parts.begin(), shared_->parts.end(), 0UL, std::plus(),
                                 std::mem_fn(&FeatureMatrix::bytes));
  const auto size = [](const auto& array) { return std::span(array).size_bytes(); };
  return size(data_->bits) + size(data_->counts) + size(data_->reals) + size(data_->sparse_columns) +
         size(data_->row_starts);
}

Digest FeatureMatrix::fingerprint() const {
  std::call_once(shared_->hashed, [&] {
    for (const FeatureMatrix& part : shared_->parts)
      shared_->fingerprint = shared_->fingerprint.with(part.fingerprint());
    if (has_parts_) return;
    shared_->fingerprint = digest_of(rows(), columns(), data_->bits, data_->counts, data_->reals,
                                     data_->sparse_columns, data_->row_starts);
  });
  return shared_->fingerprint;
}

float FeatureMatrix::at(std::size_t row, std::size_t column) const {
  for (const FeatureMatrix& part : shared_->parts) {
    if (column < part.columns()) return part.at(row, column);
    column -= part.columns();
  }
  const FeatureData& matrix = *data_;
  if (storage() == Storage::bits) {
    return static_cast<float>(matrix.bits[row * matrix.stride + column / 64] >> column % 64 & 1);
  }
  if (storage() == Storage::counts) return matrix.counts[row * matrix.stride + column];
  if (storage() == Storage::reals) return matrix.reals[row * matrix.stride + column];
  const std::uint32_t* columns = matrix.sparse_columns.data();
  const std::uint32_t* end = columns + matrix.row_starts[row + 1];
  const std::uint32_t* found = std::lower_bound(columns + matrix.row_starts[row], end, column);
  return found != end && *found == column ? matrix.reals[found - columns] : 0;
}

void FeatureMatrix::copy_row(std::size_t row, float* values) const {
  if (has_parts_) {
    for (const FeatureMatrix& part : shared_->parts)
      part.copy_row(row, std::exchange(values, values + part.columns()));
  } else if (storage() == Storage::reals) {
    std::copy_n(data_->reals.data() + row * data_->stride, columns(), values);
  } else if (storage() == Storage::counts) {
    std::copy_n(data_->counts.data() + row * data_->stride, columns(), values);
  } else {
    std::fill_n(values, columns(), 0.0F);
    for_each_nonzero(row, [&](std::size_t column, float value) { values[column] = value; });
  }
}

FeatureMatrix FeatureMatrix::take_rows(IndexSpan rows) const {
  if (has_parts_) {
    std::vector<FeatureMatrix> parts = shared_->parts;
    for (FeatureMatrix& part : parts) part = part.take_rows(rows);
    return FeatureMatrix(std::move(parts));
  }
  FeatureData taken(storage(), rows.size(), columns());
  const std::size_t stride = taken.stride;
  with_dense_arrays(*data_, taken, [&](const auto* source, auto* target) {
    if (stride == 1) {
      for (const std::size_t row : rows) *target++ = source[row];
      return;
    }
    for (const std::size_t row : rows) target = std::copy_n(source + row * stride, stride, target);
  });
  if (storage() == Storage::sparse) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for_each_nonzero(rows[row], [&](std::size_t column, float value) { taken.put(row, column, value); });
    }
  }
  FeatureMatrix result(std::move(taken));
  result.channels_ = channels_;
  if (origin_) result.origin_ = std::make_shared<const Origin>(origin_->source, take(origin_->rows, rows));
  return result;
}

FeatureMatrix FeatureMatrix::with_channels(std::size_t count) const {
  FeatureMatrix shaped = *this;
  shaped.channels_ = count;
  return shaped;
}

FeatureMatrix FeatureMatrix::as_source() const {
  FeatureMatrix marked = *this;
  marked.origin_ = nullptr;
  marked.origin_ = std::make_shared<const Origin>(marked, all_indices(rows()));
  return marked;
}

FeatureMatrix FeatureMatrix::take_columns(IndexSpan columns) const {
  if (has_parts_) return take_columns_of_parts(columns);
  if (storage() == Storage::sparse) return FeatureMatrix(take_sparse_columns(*this, columns));
  if (storage() == Storage::bits) return FeatureMatrix(take_bit_columns(*data_, columns));
  FeatureData taken(storage(), rows(), columns.size());
  with_dense_arrays(*data_, taken, [&](const auto* source, auto* target) {
    for (std::size_t row = 0; row < rows(); ++row, source += data_->stride, target += taken.stride) {
      for (std::size_t i = 0; i < columns.size(); ++i) target[i] = source[columns[i]];
    }
  });
  return FeatureMatrix(std::move(taken));
}

FeatureMatrix FeatureMatrix::stored_as(Storage storage) const {
  return storage == this->storage() ? *this : FeatureMatrix(join_as(storage, std::span(this, 1)));
}

}  // namespace seqsweep
