// A plan as a standalone CUDA program, which needs nothing of culimit.
#pragma once

#include "model/plan/plan.h"

namespace culimit {

struct Reproducer {
    std::string source;
    // For nvcc, as its header gives them. They build repro.cu into repro.
    std::vector<std::string> nvcc_arguments;
    // Those that a user's kernel includes, by their paths from repro.cu.
    std::vector<SourceFile> headers;
};

struct ReproRequest {
    const Plan& plan;
    std::string title;
    // Such as 90; 0 where no GPU is known.
    int architecture;
    // For a trial of the compiler, the result to reproduce.
    std::optional<u64> trial_result;
    // For the sanitizer.
    bool keeps_source_lines = false;
    // Whether the device could put unmapped ranges around a buffer.
    bool maps_memory = true;
};

// It exits 0 where all is right, 1 where it is not, and 2 where it could not be set up.
// The plan has no injected fault.
Reproducer print_reproducer(const ReproRequest& request);

} // namespace culimit
