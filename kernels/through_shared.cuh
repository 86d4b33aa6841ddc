// Passes a pattern through all of a block's shared memory, static or dynamic.
#pragma once

#include "gpu_primitives.cuh"

#include "pattern.cuh"

namespace culimit {

// Each block has its own part of the pattern.
CULIMIT_FUNCTION void pass_through_shared(u8* out, const Pattern& pattern, volatile u8* shared,
                                          u32 bytes) {
    const i64 first = i64{blockIdx.x} * bytes;
    CULIMIT_KEEP_ROLLED
    for (u32 at = threadIdx.x; at < bytes; at += blockDim.x) {
        shared[at] = static_cast<u8>(pattern_element(pattern, first + at, 1));
    }
    if (meet_in_block()) {
        CULIMIT_KEEP_ROLLED
        for (u32 at = 0; at < bytes; ++at) {
            out[first + at] = shared[at];
        }
    }
}

} // namespace culimit
