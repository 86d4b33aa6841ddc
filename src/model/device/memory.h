// Where a buffer lives and how it is guarded:
//     unmapped range | guard zone | buffer | guard zone | unmapped range
#pragma once

#include "support/names.h"

namespace culimit {

enum class Side { host, device };
enum class MemorySpace { device, managed, pinned, pageable };
enum class Guard { canary, end, start, none };

constexpr auto names_of(Side /*tag*/) {
    return std::to_array<std::string_view>({"host", "device"});
}

constexpr auto names_of(MemorySpace /*tag*/) {
    return std::to_array<std::string_view>({"device", "managed", "pinned", "pageable"});
}

constexpr auto names_of(Guard /*tag*/) {
    return std::to_array<std::string_view>({"canary", "end", "start", "none"});
}

// The least width of a guard zone. What rounding to the granule leaves over is guard zone too.
inline constexpr u64 kGuardZoneBytes = 64 * kKiB;

struct MemoryRequest {
    u64 bytes;
    u64 element_size = 1;
    MemorySpace space = MemorySpace::device;
    Guard guard = Guard::none;

    // The unmapped range on each side: as far as a wrapped 32-bit index can reach.
    u64 reach() const { return element_size << 32; }
};

struct Layout {
    u64 zone_before;
    u64 zone_after;
    // The guard zones and the buffer together.
    u64 mapped;
};

Layout lay_out(const MemoryRequest& request, u64 granule);

} // namespace culimit
