// The launch of an index_width kernel, for probes that store or gather one element per thread.
#pragma once

#include "kernels/index_kind.cuh"
#include "model/plan/plan.h"

namespace culimit {

constexpr auto names_of(IndexKind /*tag*/) {
    return std::to_array<std::string_view>(
        {"int32", "uint32", "int64", "uint64", "mad24", "mul24", "umul24", "float"});
}

struct IndexedAccess {
    ElementType type;
    u64 count;
    BufferId out;
    Pattern content;
    // With a source the content is gathered from there.
    std::optional<BufferId> source;
    IndexKind index = IndexKind::uint64;
    bool in_bytes = false;
    u64 block = 256;

    Launch launch() const {
        return {formatted("index_width_{}", size_of(type)),
                linear_launch(count, block),
                {BufferAddress{out},
                 source ? LaunchArgument(BufferAddress{*source}) : LaunchArgument(nullptr), content,
                 count, static_cast<u32>(index), in_bytes},
                checked_multiply(count, size_of(type) * (source ? 2 : 1))};
    }
};

} // namespace culimit
