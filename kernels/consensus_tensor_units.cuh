// One step of the tensor cores in each type. The sums start anew each time, so that none hides the
// low bits of a product.
#pragma once

#include "async_copy.cuh"
#include "consensus_gpu_units.cuh"

#ifdef __CUDA_ARCH__
namespace culimit {

// Operands keep the bits of `random` and get those of `set`, which brings their exponents close.
#define CULIMIT_TENSOR_STEP(name, random, set, Sum, first_sum, instruction, constraint) \
    CULIMIT_FUNCTION void name(Witness& own) {                                          \
        u32 x[6];                                                                       \
        CULIMIT_UNROLL                                                                  \
        for (u32 & operand : x) {                                                       \
            operand = (own.word() & (random)) | (set);                                  \
        }                                                                               \
        const Sum start = first_sum;                                                    \
        CULIMIT_UNROLL                                                                  \
        for (int at = 0; at < 4; ++at) {                                                \
            Sum sums[4] = {start, start, start, start};                                 \
            asm(instruction                                                             \
                : constraint(sums[0]), constraint(sums[1]), constraint(sums[2]),        \
                  constraint(sums[3])                                                   \
                : "r"(x[at]), "r"(x[at + 1]), "r"(x[at + 2]), "r"(x[(at + 3) % 6]),     \
                  "r"(x[(at + 4) % 6]), "r"(x[(at + 5) % 6]));                          \
            CULIMIT_UNROLL                                                              \
            for (const Sum sum : sums) {                                                \
                own.note(sum);                                                          \
            }                                                                           \
        }                                                                               \
    }
#define CULIMIT_WARP_MMA(shape, types)          \
    "mma.sync.aligned." shape ".row.col." types \
    " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"

#if __CUDA_ARCH__ >= 800
CULIMIT_TENSOR_STEP(step_tensor_f16, kSmallHalves, 0x20002000U, float, own.single(),
                    CULIMIT_WARP_MMA("m16n8k16", "f32.f16.f16.f32"), "+f")
CULIMIT_TENSOR_STEP(step_tensor_bf16, 0x83ff83ffU, 0x3c003c00U, float, own.single(),
                    CULIMIT_WARP_MMA("m16n8k16", "f32.bf16.bf16.f32"), "+f")
CULIMIT_TENSOR_STEP(step_tensor_tf32, 0x83ffe000U, 0x3c000000U, float, own.single(),
                    CULIMIT_WARP_MMA("m16n8k8", "f32.tf32.tf32.f32"), "+f")
CULIMIT_TENSOR_STEP(step_tensor_i8, ~0U, 0U, u32, own.word(),
                    CULIMIT_WARP_MMA("m16n8k32", "s32.s8.s8.s32"), "+r")

CULIMIT_FUNCTION void step_tensor_f64(Witness& own) {
    const double x[3] = {own.wide(), own.wide(), own.wide()};
    CULIMIT_UNROLL
    for (int at = 0; at < 3; ++at) {
        double sums[2] = {x[at], x[at]};
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
            : "+d"(sums[0]), "+d"(sums[1])
            : "d"(x[(at + 1) % 3]), "d"(x[(at + 2) % 3]));
        own.note(sums[0]);
        own.note(sums[1]);
    }
}
#elif __CUDA_ARCH__ >= 750
CULIMIT_TENSOR_STEP(step_tensor_f16, kSmallHalves, 0x20002000U, float, own.single(),
                    "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, "
                    "{%8}, {%0,%1,%2,%3};",
                    "+f")
#endif

// With the highest bit of the exponent clear, no FP8 value is NaN.
inline constexpr u32 kSmallQuarters = 0xbfbfbfbfU;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define CULIMIT_HAS_TENSOR_FP8
// Hopper's FP8 is in the warpgroup instructions alone, which take B from shared memory.
CULIMIT_FUNCTION void run_tensor_fp8(Witness& own, u32 steps) {
    constexpr u32 kWordsOfThread = 4;
    constexpr u32 kMatrixBytes = 256;
    constexpr u32 kMatrices = 4 * kWordsOfThread * kConsensusBlock / kMatrixBytes;
    u32* const words = reinterpret_cast<u32*>(dynamic_shared());
    CULIMIT_UNROLL
    for (u32 at = 0; at < kWordsOfThread; ++at) {
        words[at * kConsensusBlock + threadIdx.x] = own.word() & kSmallQuarters;
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    CULIMIT_KEEP_ROLLED
    for (u32 step = 0; step < steps; ++step) {
        // Two unswizzled tiles of 128 bytes.
        const u64 descriptor =
            u64{128 >> 4} << 32 | u64{128 >> 4} << 16 |
            ((shared_address(words) + step % kMatrices * kMatrixBytes) & 0x3ffff) >> 4;
        float sums[4] = {own.single(), 0, 0, 0};
        u32 a[4];
        CULIMIT_UNROLL
        for (u32& operand : a) {
            operand = own.word() & kSmallQuarters;
        }
        asm volatile("wgmma.fence.sync.aligned;"
                     "wgmma.mma_async.sync.aligned.m64n8k32.f32.e4m3.e4m3 {%0,%1,%2,%3}, "
                     "{%4,%5,%6,%7}, %8, 1, 1, 1;"
                     "wgmma.commit_group.sync.aligned;"
                     "wgmma.wait_group.sync.aligned 0;"
                     : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(descriptor)
                     : "memory");
        CULIMIT_UNROLL
        for (const float sum : sums) {
            own.note(sum);
        }
    }
}
#elif __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1204 && __CUDA_ARCH__ >= 890
#define CULIMIT_HAS_TENSOR_FP8
CULIMIT_TENSOR_STEP(step_tensor_fp8, kSmallQuarters, 0U, float, own.single(),
                    CULIMIT_WARP_MMA("m16n8k32", "f32.e4m3.e4m3.f32"), "+f")

CULIMIT_FUNCTION void run_tensor_fp8(Witness& own, u32 steps) {
    CULIMIT_KEEP_ROLLED
    for (u32 step = 0; step < steps; ++step) {
        step_tensor_fp8(own);
    }
}
#endif

} // namespace culimit
#endif
