// The part of a burn's plan that other loads use too.
#pragma once

#include "probes/probe.h"

namespace culimit {

void add_burn_buffers(Burn& burn, Plan& plan, const ProbeInput& input);

} // namespace culimit
