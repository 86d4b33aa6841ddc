// A line of cuBLASLt's log as a case of gemm.
#pragma once

#include "probes/probe.h"

namespace culimit {

struct LoggedCall {
    // Without those that have their defaults.
    Named<Scalar> params;
    // How the case differs from the call, where it does.
    std::vector<std::string> remarks;
};

// `text` starts at the function's name. With `pins`, the case takes the logged algorithm, and not
// the one that the heuristic offers. Throws ValueError where gemm cannot express the call.
LoggedCall read_logged_call(std::string_view text, bool pins);

} // namespace culimit
