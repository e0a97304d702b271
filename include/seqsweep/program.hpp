#pragma once

namespace seqsweep {

/// The whole command line program. Call it from a main() of your own, after register_method().
int run_program(int count, char** arguments);

}  // namespace seqsweep
