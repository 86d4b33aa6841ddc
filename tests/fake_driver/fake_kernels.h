#pragma once

#include "worker/host/host_kernels.h"

namespace fake {

// Null where the host device's own kernel serves, or the GPU has none of that name.
const culimit::HostKernel* stand_in_kernel(std::string_view name);

// After a launch of compute_alike, the machine's "weak_sm", or FAKE_WEAK_SM, has a wrong f64
// result.
void spoil_weak_sm(void** arguments);

} // namespace fake
