#pragma once

#include "run/forecast.hpp"

namespace seqsweep {

/// Shows a run's progress on standard error: a bar on a terminal, and plain lines elsewhere.
class Progress {
 public:
  Progress(std::size_t folds, std::size_t workers);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Call it as often as is convenient. It draws when that is due.
  void update(const Forecast& forecast, double elapsed);

 private:
  std::size_t folds_;
  std::size_t workers_;
  bool is_terminal_;
  bool has_drawn_ = false;
  double next_due_;
};

}  // namespace seqsweep
