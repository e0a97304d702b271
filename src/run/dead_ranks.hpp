#pragma once

#include <boost/mpi/communicator.hpp>

namespace seqsweep {

// User-level fault mitigation (ULFM), where the MPI has it and the launch asks for it. Elsewhere a rank's
// death ends the job, and none is ever seen here.

/// All that are known so far. Asking acknowledges them, after which a probe of any source works again.
std::vector<int> dead_ranks(const boost::mpi::communicator& world);

/// Runs `call`. False if a rank's death made it fail.
bool survives(const std::function<void()>& call);

}  // namespace seqsweep
