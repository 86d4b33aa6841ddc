// The buffers and checks of a call of a user's code, which the probes `kernel` and `call` share.
#pragma once

#include "probes/probe.h"

namespace culimit {

// It makes the step that runs the code under test, or its reference.
using CallMaker = std::function<Action(const ProbeInput& sizes, HostCall call)>;

Plan plan_user_call(const ProbeInput& input, const CallMaker& make_call);

// The last parameters of both probes.
std::vector<Parameter> with_call_parameters(std::vector<Parameter> own);

// Of kernels/kernels.cu.
inline constexpr std::string_view kGeneratedKernels = "generated";

} // namespace culimit
