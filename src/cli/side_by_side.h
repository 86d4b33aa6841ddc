// Runs several jobs at once, each in a process of its own, so that one bad GPU stops no other.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace culimit {

struct JobsEnd {
    // It stands for all.
    int exit_code;
    // What each printed, in their order.
    std::vector<std::string> outputs;
};

// Each job returns an exit code. A signal is passed on to them all.
JobsEnd run_side_by_side(const std::vector<std::function<int()>>& jobs);

} // namespace culimit
