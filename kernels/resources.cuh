// Kernels that use one of a launch's resources in full. Each passes a pattern through it.
#pragma once

#include "resource_sizes.cuh"
#include "tally.cuh"
#include "through_shared.cuh"

namespace culimit {

extern "C" __global__ void use_dynamic_shared(u8* out, Pattern pattern, u32 bytes) {
    pass_through_shared(out, pattern, dynamic_shared(), bytes);
}

extern "C" __global__ void use_registers(volatile u32* out, const volatile u32* in) {
    const u64 first = u64{threadIdx.x} * kHeldWords;
    u32 held[kHeldWords];
    CULIMIT_UNROLL
    for (u32 at = 0; at < kHeldWords; ++at) {
        held[at] = in[first + at];
    }
    CULIMIT_UNROLL
    for (u32 at = 0; at < kHeldWords; ++at) {
        out[first + at] = held[at];
    }
}

#ifdef __CUDACC__
// A block writes its word only once it has seen all of them running. It gives up after about a
// second, so that the kernel always ends.
extern "C" __global__ void use_cooperative(u64* out, Pattern pattern, Tally* arrivals) {
    if (threadIdx.x == 0) {
        atomic_add(arrivals->count, 1);
        const volatile u64& arrived = arrivals->count;
        for (u32 polls = 0; polls < 1U << 21 && arrived < gridDim.x; ++polls) {
        }
        if (arrived >= gridDim.x) {
            out[blockIdx.x] = pattern_word(pattern, blockIdx.x);
        }
    }
    __syncthreads();
}
#endif

// nvcc's pass for the host must see it too.
#if defined(__CUDACC__) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900)
// The grid is one cluster, and each block fetches its neighbour's word from that one's shared
// memory.
extern "C" __global__ void use_cluster(u64* out, Pattern pattern) {
    __shared__ u64 own;
    u32 blocks;
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
    own = pattern_word(pattern, blockIdx.x);
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
    if (blocks == gridDim.x) {
        const u32 neighbour = (blockIdx.x + 1) % blocks;
        const volatile u64* theirs;
        asm("mapa.u64 %0, %1, %2;" : "=l"(theirs) : "l"(&own), "r"(neighbour));
        out[neighbour] = *theirs;
    }
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}
#endif

} // namespace culimit
