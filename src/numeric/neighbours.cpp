#include "numeric/neighbours.hpp"

#include <algorithm>
#include <limits>

#include "numeric/kernel_rows.hpp"
#include "numeric/simd/neighbour_kernels.hpp"

namespace seqsweep {
namespace {

/// Turns rows of distances into sorted neighbour lists.
class NeighbourLists {
 public:
  NeighbourLists(std::size_t references, std::size_t queries, std::size_t k)
      : references_(references), k_(k), shortlist_(stride() + 1), keys_(stride()) {
    lists_.reserve(queries * k);
  }

  [[nodiscard]] std::size_t stride() const { return round_up(references_, kDistanceBlock); }

  template <class Number>
  void add(Number* distances, auto shortlist) {
    std::fill(distances + references_, distances + stride(), std::numeric_limits<Number>::max());
    const std::size_t count = shortlist(distances, stride(), k_, shortlist_.data());
    if (count < k_) throw std::overflow_error("distances between rows overflow; scale the features");
    for (std::size_t i = 0; i < count; ++i) {
      // Floats that are not negative sort as their bits do.
      const float distance = std::max(0.0F, static_cast<float>(distances[shortlist_[i]]));
      keys_[i] = std::uint64_t{std::bit_cast<std::uint32_t>(distance)} << 32 | shortlist_[i];
    }
    sort_first_keys(count);
    for (const std::uint64_t key : std::span(keys_).first(k_)) {
      lists_.push_back(
          {std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32)), static_cast<std::uint32_t>(key)});
    }
  }

  std::vector<Neighbour> finish() { return std::move(lists_); }

 private:
  void sort_first_keys(std::size_t count) {
    constexpr std::size_t kMostByExchange = 16;
    if (k_ > kMostByExchange) return std::partial_sort(keys_.data(), keys_.data() + k_, keys_.data() + count);
    // More comparisons than a heap makes, but none of them branches.
    for (std::size_t place = 0; place < k_; ++place) {
      std::uint64_t least = keys_[place];
      for (std::size_t i = place + 1; i < count; ++i) {
        const std::uint64_t key = keys_[i];
        const std::uint64_t swap = (key ^ least) & -static_cast<std::uint64_t>(key < least);
        keys_[i] = key ^ swap;
        least ^= swap;
      }
      keys_[place] = least;
    }
  }

  std::size_t references_;
  std::size_t k_;
  Indices shortlist_;
  std::vector<std::uint64_t> keys_;
  std::vector<Neighbour> lists_;
};

// On bits all three distances are the same count, and below 255 columns it fits a byte.
void search_narrow_bits(const FeatureData& references, const FeatureData& queries, NeighbourLists& lists) {
  const std::size_t groups = (references.columns + 3) / 4;
  Aligned<std::uint8_t> nibbles(lists.stride() * groups);
  for (std::size_t row = 0; row < references.rows; ++row) {
    std::uint8_t* nibble = nibbles.data() + (row - row % kDistanceBlock) * groups + row % kDistanceBlock;
    const std::uint64_t* words = references.bits.data() + row * references.stride;
    for (std::size_t group = 0; group < groups; ++group) {
      nibble[group * kDistanceBlock] = words[group / 16] >> group % 16 * 4 & 15;
    }
  }
  const NeighbourKernels& kernels = neighbour_kernels();
  Aligned<std::uint8_t> distances(lists.stride());
  for (std::size_t query = 0; query < queries.rows; ++query) {
    kernels.bit_distances(queries.bits.data() + query * queries.stride, nibbles.data(), groups,
                          lists.stride(), distances.data());
    lists.add(distances.data(), kernels.shortlist_bytes);
  }
}

void search_any(const FeatureMatrix& references, const FeatureMatrix& queries, Measure measure,
                NeighbourLists& lists) {
  // Folds this small are many, so that measuring every pair of their source once is less work.
  const bool shares = queries.origin() != nullptr && 6 * queries.rows() < queries.origin()->source.rows();
  const KernelFunction as_they_are{.kind = KernelFunction::Kind::linear};
  Aligned<float> distances(lists.stride());
  KernelRows(feature_operands(references, shares ? queries : queries.as_source(), measure), as_they_are)
      .for_each_query([&](std::size_t /*query*/, const float* values) {
        std::copy_n(values, references.rows(), distances.begin());
        lists.add(distances.data(), neighbour_kernels().shortlist_floats);
      });
}

}  // namespace

std::vector<Neighbour> nearest_rows(const FeatureMatrix& references, const FeatureMatrix& queries,
                                    Measure measure, std::size_t k) {
  NeighbourLists lists(references.rows(), queries.rows(), k);
  if (references.storage() == Storage::bits && queries.storage() == Storage::bits &&
      references.columns() < 255) {
    search_narrow_bits(references.data(), queries.data(), lists);
  } else {
    search_any(references, queries, measure, lists);
  }
  return lists.finish();
}

}  // namespace seqsweep
