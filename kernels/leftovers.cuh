// Fills the shared memory of the SMs, so that a kernel which reads it first finds this there.
#pragma once

#include "pattern.cuh"

namespace culimit {

extern "C" __global__ void leave_in_shared(Pattern pattern, u32 words) {
    volatile u64* const shared = reinterpret_cast<u64*>(dynamic_shared());
    for (u32 at = threadIdx.x; at < words; at += blockDim.x) {
        shared[at] = pattern_word(pattern, at);
    }
}

} // namespace culimit
