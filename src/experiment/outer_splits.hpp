#pragma once

#include "experiment/job/evaluation_table.hpp"
#include "seqsweep/dataset.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {

/// The scheme of `train`, which no job can name: one fold without test rows.
inline constexpr std::string_view kNoTestScheme = "no_test";

/// The test rows of each fold of one repeat. Throws InputError when the data cannot be split so.
std::vector<Indices> draw_test_rows(const Dataset& data, const Indices& groups, const Evaluation& evaluation,
                                    Seed seed);

/// The records outside the test set that share no group with any of `test_rows`.
Indices training_rows(const Dataset& data, const Indices& groups, IndexSpan test_rows);

}  // namespace seqsweep
