#include "base/allocation.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <memory>

namespace seqsweep {

void keep_freed_memory() {
  constexpr int kLargestBlock = 32 << 20;  // The most that glibc allows.
  mallopt(M_MMAP_THRESHOLD, kLargestBlock);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestBlock);
}

void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace seqsweep
