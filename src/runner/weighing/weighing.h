// Runs a case of a user's code, and makes sure that neither its pass nor its failure is unfair.
#pragma once

#include "runner/weighing/reruns.h"

namespace culimit {

// Where the evidence shows no fault of the code, the result is an error that says what to change.
Execution run_and_weigh(const Case& tried, bool timed, const Reruns::Runner& runner,
                        const DeviceFacts& facts);

} // namespace culimit
