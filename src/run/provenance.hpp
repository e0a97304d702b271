#pragma once

#include "store/results.hpp"

namespace seqsweep {

std::string program_version();

/// This program, machine and moment.
RunInfo describe_run(std::string command, std::size_t ranks, std::size_t workers);

}  // namespace seqsweep
