// What a hunt's command line names.
#pragma once

#include "probes/probe.h"

namespace culimit {

struct HuntTarget {
    const Probe* routine;
    // Where it is not empty, only the routine's calls of this library are hunted.
    std::string_view library;
};

// The names are of routines or libraries; none stands for every routine. Throws InputError.
std::vector<HuntTarget> hunt_targets(const std::vector<std::string>& names);

} // namespace culimit
