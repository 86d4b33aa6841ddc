// Hunts around the calls of a scenario, whose batch and sequence lengths change from step to step.
#pragma once

#include "runner/hunt/target.h"

namespace culimit {

// Throws InputError for a case that is no plain gemm.
void require_workload(const std::vector<Scenario>& scenarios);

Targets workload_targets(const std::vector<Case>& calls, u64 seed);

} // namespace culimit
