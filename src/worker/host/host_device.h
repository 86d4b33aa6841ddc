// The CPU as a device: the same kernels and guards, and no GPU tested. It has CUDA's launch limits
// and refuses by CUDA's names, so that one scenario serves both devices.
#pragma once

#include "worker/device.h"

namespace culimit {

DeviceFacts host_facts();

std::unique_ptr<Device> open_host_device();

} // namespace culimit
