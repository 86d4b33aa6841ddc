// Work that every SM does alike, and what each thread keeps of its results.
#pragma once

#include "types.cuh"

namespace culimit {

// The parts of an SM that are tested in turn.
enum class Unit : u32 {
    f32,
    f64,
    integer,
    conversions,
    f16,
    special,
    shuffles,
    atomics,
    tensor_f16,
    tensor_bf16,
    tensor_tf32,
    tensor_f64,
    tensor_i8,
    tensor_fp8
};

inline constexpr u32 kConsensusBlock = 1024;
inline constexpr u32 kNoSm = ~u32{0};

struct ConsensusWork {
    Unit unit;
    u32 steps;
    u64 salt;
    // This SM gets one result wrong on purpose.
    u32 flawed_sm;
};

// Of all the results of one thread.
struct alignas(16) Signature {
    // Their exclusive or, which shows the bits of a wrong one.
    u64 parity;
    // Two wrong results do not cancel in this.
    u32 hash;
    u32 count;
};

// A block writes this last, over zeros.
struct BlockStamp {
    u32 has_run;
    u32 sm;
};

} // namespace culimit
