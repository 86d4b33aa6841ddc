// What a failure of a user's code is consistent with, from where it starts and what it looks
// like.
#pragma once

#include "model/device/facts.h"
#include "model/plan/plan.h"
#include "model/result/observation.h"

namespace culimit {

// Every cause that fits, once each, which may be none. `values` are the case's parameters and vars.
std::vector<Diagnosis> diagnose(const Plan& plan, const Named<Scalar>& values,
                                const DeviceFacts& facts, const Observation& seen);

} // namespace culimit
