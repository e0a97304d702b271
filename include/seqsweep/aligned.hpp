#pragma once

#include <cstddef>
#include <cstdlib>
#include <vector>

namespace seqsweep {

/// Memory on a cache line's boundary, for std::free. Large blocks ask for huge pages, which are several
/// times faster to touch for the first time and to pick values from.
void* allocate_aligned(std::size_t bytes);

template <class Number>
struct AlignedAllocator {
  using value_type = Number;

  AlignedAllocator() = default;
  template <class Other>
  explicit AlignedAllocator(const AlignedAllocator<Other>& /*other*/) {}

  Number* allocate(std::size_t count) {
    return static_cast<Number*>(allocate_aligned(count * sizeof(Number)));
  }
  void deallocate(Number* numbers, std::size_t /*count*/) { std::free(numbers); }

  bool operator==(const AlignedAllocator&) const = default;
};

template <class Number>
using Aligned = std::vector<Number, AlignedAllocator<Number>>;

}  // namespace seqsweep
