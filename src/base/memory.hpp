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

/// Half of what is left of `share`, since fits need room too, and no more than `threads` have a use for.
std::size_t cache_budget_within(double share, std::size_t threads);

}  // namespace seqsweep
