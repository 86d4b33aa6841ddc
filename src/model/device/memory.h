// Where a buffer lives, and what is asked of an allocator.
#pragma once

#include "kernels/guards.cuh"
#include "support/names.h"

namespace culimit {

enum class Side { host, device };
enum class MemorySpace { device, managed, pinned, pageable };

constexpr auto names_of(Side /*tag*/) {
    return std::to_array<std::string_view>({"host", "device"});
}

constexpr auto names_of(MemorySpace /*tag*/) {
    return std::to_array<std::string_view>({"device", "managed", "pinned", "pageable"});
}

constexpr auto names_of(Guard /*tag*/) {
    return std::to_array<std::string_view>({"canary", "end", "start", "none", "net"});
}

// The unmapped range on each side of a buffer, where a wide one cannot be reserved.
inline constexpr u64 kNarrowReach = 2 * kMiB;

struct MemoryRequest {
    u64 bytes;
    u64 element_size = 1;
    MemorySpace space = MemorySpace::device;
    Guard guard = Guard::none;
    // Under the guard net: the size of the net, and of the buffer's ring if it has one.
    u64 net_bytes = 0;
    u64 ring_bytes = 0;
    bool is_narrow = false;

    u64 reach() const { return is_narrow ? kNarrowReach : reach_of(element_size); }
    // Whether it gets unmapped ranges, on a GPU that can map memory by hand.
    bool wants_mapping() const { return space == MemorySpace::device && guard != Guard::none; }
};

inline Layout lay_out(const MemoryRequest& request, u64 granule) {
    const Layout layout = lay_out(checked_size(request.bytes), request.guard, granule);
    checked_size(layout.mapped);
    return layout;
}

} // namespace culimit
