// Holds what happened against what the scenario expects.
#pragma once

#include "model/result/result.h"
#include "scenario/case.h"

namespace culimit {

// The entry of a case that has not been reached.
Result pending_result(const Case& pending);

Result judge(const Case& judged, Execution execution);

} // namespace culimit
