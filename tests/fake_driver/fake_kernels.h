#pragma once

#include "worker/host/host_kernels.h"

namespace fake {

// Null where the host device's own kernel serves, or the GPU has none of that name.
const culimit::HostKernel* stand_in_kernel(std::string_view name);

} // namespace fake
