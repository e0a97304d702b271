#pragma once

#include "experiment/experiment.hpp"

namespace seqsweep {

/// What a job will take, on this kind of CPU.
struct Estimate {
  struct Trial {
    double folds = 0;
    double tasks = 0;
    double core_seconds = 0;
    double longest_task = 0;
    double result_bytes = 0;
    bool was_timed = false;  ///< Or else it is scaled from those that were, by the methods' rough costs.
    std::string failure;     ///< Of a trial fit.
  };

  std::vector<Trial> trials;
  double process_bytes = 0;  ///< With the data, before any work.
  double working_bytes = 0;  ///< What one thread's fit holds besides.
  double cache_bytes = 0;    ///< If nothing were ever dropped.
};

/// Times parts of two folds of each trial for about `seconds`. A fit that is under way by then is left
/// running, and the cache holds the results of fits that were cut short, so the process must then just exit.
Estimate estimate(const Experiment& experiment, double seconds);

}  // namespace seqsweep
