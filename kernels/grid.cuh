// Shows that each thread of a launch ran once: every thread adds its own number to sums that have
// closed forms.
#pragma once

#include "tally.cuh"

namespace culimit {

// `absent` is a thread that does not answer, to test this check itself; otherwise kNoIndex.
extern "C" __global__ void grid_thread_sums(Tally* stripes, u64 absent) {
    const u64 block = (u64{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const u32 in_block = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    const u32 block_size = blockDim.x * blockDim.y * blockDim.z;
    const u64 thread = block * block_size + in_block;
    const u64 present = thread != absent ? 1 : 0;
    const u64 number = present * thread;
    u64 sums[] = {present, number & 0xffffffffU, number >> 32, number * number};
    if (block_sum(sums)) {
        Tally& tally = stripes[block % kTallyStripes];
        atomic_add(tally.count, sums[0]);
        atomic_add(tally.low_word_sum, sums[1]);
        atomic_add(tally.high_word_sum, sums[2]);
        atomic_add(tally.square_sum, sums[3]);
    }
}

} // namespace culimit
