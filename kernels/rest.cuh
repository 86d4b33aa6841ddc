// Holds up the stream while the GPU does next to nothing.
#pragma once

#include "types.cuh"

namespace culimit {

// For one thread. The count of turns ends it even if the clock stands still.
extern "C" __global__ void rest([[maybe_unused]] u64 nanoseconds) {
#ifdef __CUDA_ARCH__
    u64 start = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    for (u64 now = start, turn = 0; now - start < nanoseconds && turn < nanoseconds / 4; ++turn) {
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    }
#endif
}

} // namespace culimit
