// Builds reproducers and runs them, on this machine.
#pragma once

#include "model/result/environment.h"
#include "model/result/result.h"
#include "output/repro/repro.h"
#include "worker/toolkit/toolkit.h"

namespace culimit {

struct Verification {
    // One sentence.
    std::string finding;
    std::vector<std::string> output;
    // Whether it ended as the case did: wrong where that was, and right where that was.
    bool agrees = false;
    // How often it was run, and how often it went wrong.
    Repeats repeats;
};

struct VerifyRequest {
    Reproducer reproducer;
    // It runs ./repro.
    std::vector<std::string> command;
    // Of its case.
    Outcome outcome;
    // Whether a failure is run several times, since its case was not.
    bool repeats = false;
};

struct VerifyPlace {
    const Environment& environment;
    // Whose libraries each is linked with and run on, in place of the compiler's own.
    const std::optional<Toolkit>& libraries;
    // Without this, one whose case faulted the GPU is only built.
    bool allow_faults;
};

// Builds them side by side, and runs them in turn, with the run's nvcc, libraries and GPU where
// this machine has them.
std::vector<Verification> verify_reproducers(const std::vector<VerifyRequest>& requests,
                                             const VerifyPlace& place);

} // namespace culimit
