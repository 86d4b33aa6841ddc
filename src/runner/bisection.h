// Narrows a failure down to adjacent values of one parameter.
#pragma once

#include "model/result/run_head.h"
#include "scenario/known/known_fault.h"
#include "support/bisect.h"
#include "worker/protocol.h"

#include <functional>

namespace culimit {

struct Bisection {
    RunHead head;
    WorkerSetup setup;
    std::vector<KnownFault> known_faults;
    // A scenario with the case at these values.
    std::function<ScenarioSource(const std::vector<i64>& values)> scenario_at;
    std::function<void(i64 value)> on_try;
};

// A value that is right, and the one beside it, further from 0, that is not. Throws CannotTest and
// Stop. The search starts from `likely_right`.
Bracket narrow_failure(Bisection bisection, i64 likely_right, i64 failing);

} // namespace culimit
