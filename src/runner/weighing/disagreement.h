// The checks `repeats` and `reference` show only that two answers differ. Before that is laid on a
// size, the call is made again, and short ones are made as controls.
#pragma once

#include "runner/weighing/reruns.h"

namespace culimit {

enum class Disagreement {
    // There was none, or the run now says what it means.
    settled,
    // The rows differ by no more than rounding, always alike, and not because of the size.
    only_rounding
};

// For a run with its diagnosis. Where the disagreement shows no fault, the run becomes an error.
Disagreement weigh_disagreement(Execution& first, const Case& tried, Reruns& reruns);

} // namespace culimit
