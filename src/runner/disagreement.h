// The checks `repeats` and `reference` show only that two answers differ. Before that is laid on a
// size, the call is made again, and a short one is made as a control.
#pragma once

#include "model/result/observation.h"
#include "scenario/case.h"

namespace culimit {

// It runs a case on the same seed as the first run.
using Rerun = std::function<Execution(const Case&)>;

// For the first run of a user's code, with its diagnosis. Where the disagreement shows no fault,
// the run becomes an error that says why.
void weigh_disagreement(Execution& first, const Case& tried, const DeviceFacts& facts,
                        const Rerun& rerun);

} // namespace culimit
