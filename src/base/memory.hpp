#pragma once

#include <string_view>

namespace seqsweep {

/// Throws InputError, with the estimate, when `bytes` is more than this process may have: by the machine's
/// memory, its control group's limit, or its own.
void require_memory(double bytes, std::string_view what);

}  // namespace seqsweep
