#pragma once

#include "seqsweep/dataset.hpp"

namespace seqsweep {

/// Thins the training records of each class as CD-HIT does: from the longest down, a record goes when nine
/// tenths of it match a kept one at `identity`. The test set stays whole.
Dataset without_redundancy(Dataset data, double identity);

}  // namespace seqsweep
