// A load in which every SM does the same work, and the majority has the answer.
#pragma once

#include "kernels/consensus.cuh"
#include "model/device/launch_shape.h"
#include "model/plan/library_call.h"

namespace culimit {

constexpr auto names_of(Unit /*tag*/) {
    return std::to_array<std::string_view>(
        {"f32", "f64", "integer", "conversions", "f16", "special", "shuffles", "atomics",
         "tensor_f16", "tensor_bf16", "tensor_tf32", "tensor_f64", "tensor_i8", "tensor_fp8"});
}

inline constexpr std::string_view kConsensusProbe = "consensus";

struct Consensus {
    std::vector<Unit> units;
    u32 steps;
    u64 salt;
    u32 blocks;
    u32 shared_bytes;
    // A Signature for each thread, and a BlockStamp for each block.
    BufferId signatures;
    BufferId stamps;

    KernelLaunch launch() const {
        return {"compute_alike", {{blocks}, {kConsensusBlock}, shared_bytes}};
    }
};

} // namespace culimit
