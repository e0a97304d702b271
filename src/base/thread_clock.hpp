#pragma once

#include <ctime>

namespace seqsweep {

/// The CPU time that this thread has used. Others' work on a login node does not add to it.
inline double thread_seconds() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

}  // namespace seqsweep
