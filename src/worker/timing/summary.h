// From the times of some runs to what a report says of them.
#pragma once

#include "model/result/observation.h"
#include "worker/device.h"

namespace culimit {

// What drifts slowly does not average out, so further samples are not taken to tell more.
inline constexpr std::size_t kMostIndependentSamples = 32;

// Its standard error, from the middle half of the samples alone.
double error_of_median(std::vector<double> milliseconds);

// With one time in `milliseconds`, the launch was not repeated. Throws CheckerFailed for a rate
// that the memory cannot have given.
Timing summarize_timing(std::vector<double> milliseconds, u64 bytes_moved,
                        const DeviceFacts& facts);

} // namespace culimit
