// Runs one case, or its search, as often as --repeat says.
#pragma once

#include "model/result/result.h"
#include "runner/attempts.h"

namespace culimit {

// Lets Stop and CannotTest through, unless that would lose a failure.
Result run_case(const Case& to_run, const RunContext& context);

} // namespace culimit
