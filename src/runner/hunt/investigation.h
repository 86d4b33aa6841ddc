// Repeats a failure, makes it as small and plain as still fails, and finds its right neighbour.
#pragma once

#include "runner/hunt/tester.h"

namespace culimit {

struct Investigation {
    Tried failure;
    u64 repeats = 0;
    u64 failed_repeats = 0;
    bool is_shrunk = false;
    std::optional<Tried> neighbour;
    // The greatest value of its stretched parameter that was found not to show it.
    i64 last_value_without = 0;
    // The sizes of 1 that it needs.
    std::vector<std::string_view> unit_sizes;
};

// Values that are wrong and values that are misplaced are one kind of failure.
Outcome kind_of_failure(Outcome outcome);

// The failure without its stretch, if it does not need that; otherwise as it is.
Tried without_needless_stretch(Tried failure, Tester& tester);
// A fault is repeated only under --allow-faults, and then only a few times.
Investigation investigate(Tried failure, Tester& tester);

} // namespace culimit
