#pragma once

#include <string_view>

namespace seqsweep {

/// Throws InputError, with the estimate, when `bytes` is more than this process may have: by the machine's
/// memory, its control group's limit, or its own.
void require_memory(double bytes, std::string_view what);

/// The bytes that fall to this process, when `processes` on this machine share the memory that its size,
/// their control group and their SLURM allocation allow.
double memory_share(std::size_t processes);

/// The most that this process has held so far.
double peak_memory();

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

/// Half of what is left of `share`, since fits need room too, and no more than `threads` have a use for.
std::size_t cache_budget_within(double share, std::size_t threads);

}  // namespace seqsweep
