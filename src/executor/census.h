// Reads the sums that the threads of a launch made of their own numbers.
#pragma once

#include "executor/observation.h"
#include "kernels/tally.cuh"

namespace culimit {

// What went wrong, unless each of the threads answered exactly once.
std::optional<Observation> examine_census(const Tally& answers, u64 threads);

} // namespace culimit
