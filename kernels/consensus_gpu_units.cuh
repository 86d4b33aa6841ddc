// One step of each unit that only a GPU has, but for the tensor cores.
#pragma once

#include "consensus_units.cuh"

#ifdef __CUDA_ARCH__
namespace culimit {

// Pairs of halves under 2, with every other bit random.
inline constexpr u32 kSmallHalves = 0xbfffbfffU;

CULIMIT_FUNCTION void step_f16(Witness& own) {
    const u32 x[4] = {own.word() & kSmallHalves, own.word() & kSmallHalves,
                      own.word() & kSmallHalves, own.word()};
    CULIMIT_UNROLL
    for (int at = 0; at < 4; ++at) {
        const u32 a = x[at];
        const u32 b = x[(at + 1) % 4];
        const u32 c = x[(at + 2) % 4];
        u32 result;
        asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
        own.note(result);
        asm("add.rn.f16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
        own.note(result);
#if __CUDA_ARCH__ >= 800
        // The exponents are brought close, as in a sum that matters.
        const auto near_one = [](u32 pair) { return (pair & 0x81ff81ffU) | 0x3e003e00U; };
        asm("fma.rn.bf16x2 %0, %1, %2, %3;"
            : "=r"(result)
            : "r"(near_one(a)), "r"(near_one(b)), "r"(near_one(c)));
        own.note(result);
#endif
    }
}

CULIMIT_FUNCTION void step_special(Witness& own) {
    const float small = 4 * own.single();
    const float positive = float_from(own.word() >> 1);
    float result;
#define CULIMIT_SPECIAL(name, operand)                                 \
    asm(name ".approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(operand)); \
    own.note(result)
    CULIMIT_SPECIAL("sin", small);
    CULIMIT_SPECIAL("cos", small);
    CULIMIT_SPECIAL("ex2", small);
    CULIMIT_SPECIAL("lg2", positive);
    CULIMIT_SPECIAL("rcp", positive);
    CULIMIT_SPECIAL("sqrt", positive);
    CULIMIT_SPECIAL("rsqrt", positive);
#undef CULIMIT_SPECIAL
#if __CUDA_ARCH__ >= 750
    asm("tanh.approx.f32 %0, %1;" : "=f"(result) : "f"(small));
    own.note(result);
#endif
    double wide;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(wide) : "d"(own.wide()));
    own.note(wide);
}

CULIMIT_FUNCTION void step_shuffles(Witness& own) {
    const u32 a = own.word();
    const u32 b = own.word();
    own.note(__shfl_sync(~0U, a, b & 31));
    own.note(__shfl_xor_sync(~0U, b, a & 31));
    own.note(__shfl_up_sync(~0U, a, b >> 27));
    own.note(__shfl_down_sync(~0U, b, a >> 27));
    own.note(__ballot_sync(~0U, a < b));
#if __CUDA_ARCH__ >= 800
    own.note(__reduce_add_sync(~0U, a));
#endif
}

// Only a thread's own cells give it results. All threads add into `contended`, in an order that
// does not matter.
CULIMIT_FUNCTION void step_atomics(Witness& own, u32* own_cell, u32* own_global_cell,
                                   u32* contended) {
    const u32 a = own.word();
    const u32 b = own.word();
    own.note(atomicAdd(own_cell, a));
    own.note(atomicMax(own_cell, b));
    own.note(atomicXor(own_cell, a));
    own.note(atomicCAS(own_cell, atomicExch(own_cell, b) & 1 ? a : b, ~a));
    own.note(atomicAdd(own_global_cell, b));
    atomicAdd(contended + a % kConsensusBlock, b);
}

CULIMIT_FUNCTION void run_atomics(Witness& own, u32 steps, u32* own_global_cell) {
    u32* const cells = reinterpret_cast<u32*>(dynamic_shared());
    u32* const contended = cells + kConsensusBlock;
    cells[threadIdx.x] = contended[threadIdx.x] = 0;
    __syncthreads();
    CULIMIT_KEEP_ROLLED
    for (u32 step = 0; step < steps; ++step) {
        step_atomics(own, cells + threadIdx.x, own_global_cell, contended);
    }
    __syncthreads();
    own.note(contended[threadIdx.x]);
}

} // namespace culimit
#endif
