// The parameter "leftovers": what a call finds in its workspace and in shared memory.
#pragma once

#include "model/plan/plan.h"
#include "probes/description/rules.h"

namespace culimit::routines {

Parameter leftovers_parameter();

// None where the case leaves that to chance.
std::optional<Pattern> leftovers_of(const ProbeInput& input, const Plan& plan);

} // namespace culimit::routines
