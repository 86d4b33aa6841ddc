// The calls of a program's logs as a scenario.
#pragma once

#include "scenario/workload/log_reader.h"

namespace culimit {

struct Workload {
    // Empty where no call can be expressed.
    std::string scenario;
    // Both are of the calls that it has.
    u64 calls = 0;
    u64 cases = 0;
    // A sentence for each cause for which it lacks some.
    std::vector<std::string> left_out;
};

// With `pins`, each case takes the logged algorithm, and not the one that the heuristic offers.
Workload workload_of(const LogReader& logs, bool pins);

} // namespace culimit
