// The driver and its GPUs, as far as they can be known without opening one.
#pragma once

#include "model/result/environment.h"

namespace culimit {

// These load the driver, so only a worker calls them. They throw CannotTest or DeviceError.
DriverInfo describe_driver();
std::vector<DeviceFacts> describe_gpus();

// The ordinal of the GPU that a number, a UUID or the start of one names.
int find_gpu(const std::vector<DeviceFacts>& gpus, std::string_view wanted);

} // namespace culimit
