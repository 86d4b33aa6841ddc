// Each block does the same work, and takes so much shared memory that it has its SM to itself.
#pragma once

#include "consensus_tensor_units.cuh"
#include "scramble.cuh"

namespace culimit {

// A unit that this GPU or this compiler lacks gives no results.
extern "C" __global__ void CULIMIT_BOUNDS(kConsensusBlock, 1)
    compute_alike(Signature* signatures, ConsensusWork work, BlockStamp* stamps) {
    const u64 seed = scramble(scramble(work.salt + threadIdx.x));
    Witness own{static_cast<u32>(seed), static_cast<u32>(seed >> 32) | 1, {}};
    Signature& kept = signatures[u64{blockIdx.x} * kConsensusBlock + threadIdx.x];
#define CULIMIT_UNIT(name)                              \
    case Unit::name:                                    \
        CULIMIT_KEEP_ROLLED                             \
        for (u32 step = 0; step < work.steps; ++step) { \
            step_##name(own);                           \
        }                                               \
        break;
    switch (work.unit) {
        CULIMIT_UNIT(f32)
        CULIMIT_UNIT(f64)
        CULIMIT_UNIT(integer)
        CULIMIT_UNIT(conversions)
#ifdef __CUDA_ARCH__
#if __CUDA_ARCH__ >= 530
        CULIMIT_UNIT(f16)
#endif
        CULIMIT_UNIT(special)
        CULIMIT_UNIT(shuffles)
    case Unit::atomics:
        run_atomics(own, work.steps, &kept.hash);
        break;
#if __CUDA_ARCH__ >= 750
        CULIMIT_UNIT(tensor_f16)
#endif
#if __CUDA_ARCH__ >= 800
        CULIMIT_UNIT(tensor_bf16)
        CULIMIT_UNIT(tensor_tf32)
        CULIMIT_UNIT(tensor_f64)
        CULIMIT_UNIT(tensor_i8)
#endif
#ifdef CULIMIT_HAS_TENSOR_FP8
    case Unit::tensor_fp8:
        run_tensor_fp8(own, work.steps);
        break;
#endif
#endif
    default:
        break;
    }
#undef CULIMIT_UNIT
    if (own.signature.count != 0) {
        constexpr u32 kFlawedThread = 77;
        constexpr u32 kFlawedBit = 1U << 3;
        const bool is_flawed = sm_number() == work.flawed_sm && threadIdx.x == kFlawedThread;
        own.note(is_flawed ? kFlawedBit : 0);
        --own.signature.count;
    }
    kept = own.signature;
    if (meet_in_block()) {
        stamps[blockIdx.x] = {1, sm_number()};
    }
}

} // namespace culimit
