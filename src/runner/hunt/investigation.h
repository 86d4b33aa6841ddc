// Repeats a failure, makes it as small and plain as still fails, and finds its right neighbour.
#pragma once

#include "runner/hunt/tester.h"

namespace culimit {

// What a failure is looked into for.
struct Filing {
    // For Finding::target.
    std::string_view target;
    // Counts the estimated time of each attempt.
    std::function<void(Scale scale, double seconds)> spend;
    // Does other work while an attempt that is estimated to take that long is under way.
    std::function<void(double seconds)> meanwhile;
};

// The failure without its stretch, if it does not need that; otherwise as it is.
Tested without_needless_stretch(Tested failure, Tester& tester, const Filing& filing);
// A GPU fault is repeated only under --allow-faults, and then only a few times. An attempt that
// does harm unexpectedly, and a dense call that fails for another cause, join the unfiled failures.
Investigation investigate(Tested failure, Tester& tester, const Filing& filing);

} // namespace culimit
