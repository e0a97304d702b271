#pragma once

#include "seqsweep/records.hpp"

namespace seqsweep {

/// What a preset finds out about its training rows before it chooses members.
struct Survey {
  std::size_t rows = 0;
  std::size_t classes = 0;
  bool is_table = false;  ///< Of numbers, where lengths are zero.
  std::size_t median_length = 0;
  std::size_t long_length = 0;  ///< Nine records in ten are no longer.
  double mean_length = 0;
  bool is_aligned = false;     ///< Nine in ten have one length, so that positions may mean something.
  bool is_coding = false;      ///< Most are open reading frames from their first base on.
  bool pools_strands = false;  ///< A word tells as much as its reverse complement. It takes a fit to see.

  explicit Survey(const TrainingView& view);

  /// The findings, in words.
  [[nodiscard]] std::vector<std::string> traits() const;
};

}  // namespace seqsweep
