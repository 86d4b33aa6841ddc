// Runs several jobs at once, each in a process of its own, so that one bad GPU stops no other.
#pragma once

#include <functional>
#include <vector>

namespace culimit {

// Each job returns an exit code, and what it prints is shown whole when it ends. A signal is passed
// on to them all. Returns the code that stands for all.
int run_side_by_side(const std::vector<std::function<int()>>& jobs);

} // namespace culimit
