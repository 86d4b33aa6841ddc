// How a second run of a case, under the sanitizer, bears on the first.
#pragma once

#include "model/result/observation.h"

namespace culimit {

struct SanitizerRun {
    Execution execution;
    std::string log;
    bool timed_out = false;
};

// Whether the case ran a kernel that may be run again. Only memcheck stops a faulting access.
bool suits_sanitizer(const Execution& first, SanitizerTool tool);

// A right case becomes wrong if the sanitizer found something, and an error if it checked nothing.
void add_sanitizer_run(Execution& first, SanitizerTool tool, const SanitizerRun& run,
                       bool calls_cublas);

} // namespace culimit
