// An index that wraps spoils the head of a buffer and misses its tail. Where the tail starts tells
// more than the first wrong element does.
#pragma once

#include "worker/checks/evidence.h"

namespace culimit {

// For an output of a user's code, adds `unwritten_from` to the details if elements were left
// unwritten after the last one that was written wrongly.
void look_for_unwritten_tail(const Check& check, Checker& checker, Observation& seen);

} // namespace culimit
