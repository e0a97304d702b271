#include "run/dead_ranks.hpp"

#include <boost/mpi/group.hpp>
#include <numeric>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace seqsweep {

#ifdef OMPI_HAVE_MPI_EXT_FTMPI

std::vector<int> dead_ranks(const boost::mpi::communicator& world) {
  MPI_Group handle = MPI_GROUP_EMPTY;
  BOOST_MPI_CHECK_RESULT(MPIX_Comm_get_failed, (world, &handle));
  if (handle == MPI_GROUP_EMPTY) return {};
  boost::mpi::group dead(handle, true);
  int acknowledged = 0;
  BOOST_MPI_CHECK_RESULT(MPIX_Comm_ack_failed, (world, dead.size(), &acknowledged));
  std::vector<int> places(dead.size());
  std::iota(places.begin(), places.end(), 0);
  std::vector<int> ranks;
  dead.translate_ranks(places.begin(), places.end(), world.group(), std::back_inserter(ranks));
  return ranks;
}

bool survives(const std::function<void()>& call) {
  try {
    call();
    return true;
  } catch (const boost::mpi::exception& error) {
    if (error.error_class() != MPIX_ERR_PROC_FAILED && error.error_class() != MPIX_ERR_PROC_FAILED_PENDING)
      throw;
    return false;
  }
}

#else

std::vector<int> dead_ranks(const boost::mpi::communicator& /*world*/) {
  return {};
}

bool survives(const std::function<void()>& call) {
  call();
  return true;
}

#endif

}  // namespace seqsweep
