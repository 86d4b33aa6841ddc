// Builds a reproducer and runs it, on this machine.
#pragma once

#include "model/result/environment.h"
#include "output/repro/repro.h"

namespace culimit {

struct TryOut {
    // One sentence.
    std::string finding;
    std::vector<std::string> output;
    // Whether it ended as the case did: wrong where that was, and right where that was.
    bool agrees = false;
};

// With the run's nvcc, libraries and GPU, where this machine has them. Without `may_run` it is only
// built. `command` runs ./repro.
TryOut try_out(const Reproducer& reproducer, const std::vector<std::string>& command,
               const Environment& environment, bool case_was_ok, bool may_run);

} // namespace culimit
