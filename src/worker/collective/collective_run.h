// The step of a plan in which one rank repeats a collective, and checks what it receives.
#pragma once

#include "worker/collective/nccl.h"
#include "worker/executor/run_state.h"

namespace culimit {

// `nccl` outlasts the plan, and is loaded here if it is empty.
LoadFigures run_collective(const Collective& collective, RunState& state, const Toolkit& toolkit,
                           std::optional<Nccl>& nccl);

} // namespace culimit
