#pragma once

#include "seqsweep/dataset.hpp"
#include "seqsweep/value.hpp"

namespace seqsweep {

/// A commented job that suits a data set, which `source` reads.
std::string first_job(const Value& source, const Dataset& data);

}  // namespace seqsweep
