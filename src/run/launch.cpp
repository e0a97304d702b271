#include "run/launch.hpp"

#include <algorithm>

#include "base/environment.hpp"
#include "base/memory.hpp"
#include "run/thread_transport.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/error.hpp"

namespace seqsweep {

void require_connected(const MpiWorld* world) {
  const double launched =
      std::max(number_in_environment("SLURM_STEP_NUM_TASKS", 1), number_in_environment("PMI_SIZE", 1));
  if (launched <= 1 || (world != nullptr && world->ranks() > 1)) return;
  throw InputError(
      "the launcher has started {} separate copies that cannot talk to each other. Use srun --mpi=pmix, "
      "or the mpirun of the MPI that seqsweep was built with.",
      launched);
}

std::size_t thread_count(const MpiWorld* world, unsigned asked) {
  if (asked > 0) return asked;
  const auto cores = static_cast<double>(allowed_cores());
  const double usual = world != nullptr && world->ranks() > 1 ? 1 : cores;
  return static_cast<std::size_t>(
      std::clamp(number_in_environment("SLURM_CPUS_PER_TASK", usual), 1.0, cores));
}

std::size_t cache_budget_for(const MpiWorld* world, std::size_t threads) {
  return cache_budget_within(memory_share(world != nullptr ? world->ranks_here() : 1), threads);
}

}  // namespace seqsweep
