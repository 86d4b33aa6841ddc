// Chooses a small run that the code accepts, and weighs a large result that differs from it.
#pragma once

#include "runner/weighing/reruns.h"

namespace culimit {

// A case that has no use for a small run is run as it is.
Execution run_against_small_run(const Case& tried, bool timed, Reruns& reruns);

} // namespace culimit
