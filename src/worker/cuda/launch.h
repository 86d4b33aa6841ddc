// Launches, and what the driver says that the built-in kernels can be launched with.
#pragma once

#include "worker/cuda/driver.h"

#include <unordered_map>

namespace culimit {

using Functions = std::unordered_map<std::string, CUfunction>;

// Opts in to that much dynamic shared memory.
void allow_shared_memory(CUfunction function, u32 bytes);
void launch_function(CUfunction function, const LaunchShape& shape, void** arguments,
                     CUstream stream = nullptr);

// Enters the limits that depend on a kernel, for those of kernels/resources.cuh.
void add_kernel_limits(DeviceFacts& facts, const Functions& kernels, CUdevice device);

} // namespace culimit
