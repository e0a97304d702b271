#pragma once

#include "seqsweep/model.hpp"

namespace seqsweep {

/// What one fold of one pipeline gave. Journals hold it serialized, so a change needs a new class version.
struct FoldResult {
  struct CellScore {
    double score = 0;  ///< The mean over the inner folds.
    std::string failure;

    void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, score, failure); }
  };

  std::string failure;  ///< When it is set, nothing else is.
  Prediction prediction;
  std::vector<double> metrics;  ///< Empty where they are pooled.
  Findings findings;
  std::vector<CellScore> grid;
  std::uint32_t winner = 0;
  Digest refit;  ///< The task that fitted the winner. A larger grid with the same winner needs no other.

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, failure, prediction, metrics, findings, grid, winner, refit);
  }
};

}  // namespace seqsweep
