#pragma once

#include "device/device.h"
#include "executor/observation.h"

namespace culimit {

// Times warm repeats of `work`, whose checked launch took `first_ms`, unless that was very long.
std::vector<double> time_repeats(Device& device, const std::function<void()>& work, double first_ms,
                                 bool needs_warming);

// With one time in `milliseconds`, the launch was not repeated.
Timing summarize_timing(std::vector<double> milliseconds, u64 bytes_moved,
                        const DeviceFacts& facts);

} // namespace culimit
