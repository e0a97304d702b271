#pragma once

#include "run/mpi_world.hpp"

namespace seqsweep {

// `world` is null in a process that no launcher started.

/// Throws InputError when a launcher has started several copies that MPI does not connect.
void require_connected(const MpiWorld* world);

/// The compute threads of this process: those asked for, or else those of its allocation.
std::size_t thread_count(const MpiWorld* world, unsigned asked);

/// What the caches of this process may hold. Every rank must call it.
std::size_t cache_budget_for(const MpiWorld* world, std::size_t threads);

}  // namespace seqsweep
