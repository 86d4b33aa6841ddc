#pragma once

#include "model/result/observation.h"
#include "worker/device.h"

namespace culimit {

// The milliseconds of some warm repeats of `work`.
std::vector<double> time_repeats(Device& device, const std::function<void()>& work,
                                 bool needs_warming);

// With one time in `milliseconds`, the launch was not repeated. Throws CheckerFailed for a rate
// that the memory cannot have given.
Timing summarize_timing(std::vector<double> milliseconds, u64 bytes_moved,
                        const DeviceFacts& facts);

} // namespace culimit
