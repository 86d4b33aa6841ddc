// Reads the sums that the threads of a launch made of their own numbers.
#pragma once

#include "kernels/tally.cuh"
#include "model/result/observation.h"

namespace culimit {

// What went wrong, unless each of the threads answered exactly once.
std::optional<Observation> examine_thread_sums(const Tally& answers, u64 threads);

} // namespace culimit
