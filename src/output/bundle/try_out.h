// Builds a reproducer and runs it, on this machine.
#pragma once

#include "model/result/environment.h"
#include "output/repro/repro.h"
#include "worker/toolkit/toolkit.h"

namespace culimit {

struct TryOut {
    // One sentence.
    std::string finding;
    std::vector<std::string> output;
    // Whether it ended as the case did: wrong where that was, and right where that was.
    bool agrees = false;
};

struct TryOutRequest {
    const Reproducer& reproducer;
    // It runs ./repro.
    const std::vector<std::string>& command;
    const Environment& environment;
    // Whose libraries it is linked with and run on, in place of the compiler's own.
    const std::optional<Toolkit>& libraries;
    bool case_was_ok;
    // Without this, it is only built.
    bool may_run;
};

// With the run's nvcc, libraries and GPU, where this machine has them.
TryOut try_out(const TryOutRequest& request);

} // namespace culimit
