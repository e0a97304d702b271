#pragma once

#include <string>
#include <vector>

namespace seqsweep {

/// The instruction sets that this build has kernels for and this CPU runs, best first: "avx2", "sse4".
std::vector<std::string> available_kernels();

/// Makes the process use `name` instead of the best. Call it before any computation.
void use_kernel(const std::string& name);

std::string active_kernel();

}  // namespace seqsweep
