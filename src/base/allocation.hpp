#pragma once

#include <cstddef>

namespace seqsweep {

/// Makes the allocator keep freed blocks of a few megabytes. Each fit frees and takes some, and would
/// otherwise spend half its time on page faults.
void keep_freed_memory();

/// For a large block that is about to be filled. Otherwise page faults take longer than the filling.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Gives an empty vector so many zeros.
void resize_large(auto& items, std::size_t count) {
  items.reserve(count);
  prefer_huge_pages(items.data(), count * sizeof items[0]);
  items.resize(count);
}

}  // namespace seqsweep
