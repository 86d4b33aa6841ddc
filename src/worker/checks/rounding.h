// Whether an output of a user's code is wrong by no more than rounding.
#pragma once

#include "worker/checks/evidence.h"

namespace culimit {

// The same check, with rounding allowed on top of its tolerance.
Check allowing_rounding(const Check& check, Checker& checker);

// For a check that has failed. It goes by every element, since the first few may be the closest.
void look_for_rounding(const Check& check, Checker& checker, Observation& seen);

} // namespace culimit
