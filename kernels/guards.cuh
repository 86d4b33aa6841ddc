// How a buffer is guarded, for host code:
//     unmapped range | guard zone | buffer | guard zone | unmapped range
#pragma once

#include "types.cuh"

namespace culimit {

// canary has a zone on each side. With end or start, that end touches the unmapped range. net is as
// canary, but one small allocation, the net, is mapped again and again in place of those ranges.
enum class Guard { canary, end, start, none, net };

// The least width of a guard zone. What rounding to the granule leaves over is part of it too.
inline constexpr u64 kGuardZoneBytes = 65536;

// The granule of memory that is not mapped by hand, and the least alignment of any.
inline constexpr u64 kPlainGranule = 256;

// The unmapped range on each side: as far as a wrapped 32-bit index can reach.
inline u64 reach_of(u64 element_size) {
    return element_size << 32;
}

// The net reaches that far for elements of 8 bytes, whatever the buffer's are.
inline constexpr u64 kNetReach = u64{8} << 32;
// What it holds. In every real type this is a modest negative number, which arithmetic changes.
inline constexpr u64 kNetPoison = 0xc1c1c1c1c1c1c1c1;

struct Layout {
    u64 zone_before;
    u64 zone_after;
    // The guard zones and the buffer together.
    u64 mapped;
};

// Nothing wraps, since sizes are below 2^63.
inline Layout lay_out(u64 bytes, Guard guard, u64 granule) {
    if (guard == Guard::none) {
        return {0, 0, bytes};
    }
    constexpr u64 kWidestAccess = 16;
    const u64 aligned = (bytes + kWidestAccess - 1) / kWidestAccess * kWidestAccess;
    const bool has_both = guard == Guard::canary || guard == Guard::net;
    const u64 zones = has_both ? 2 : 1;
    const u64 mapped = (aligned + zones * kGuardZoneBytes + granule - 1) / granule * granule;
    const u64 before = has_both ? kGuardZoneBytes : guard == Guard::end ? mapped - aligned : 0;
    return {before, mapped - before - bytes, mapped};
}

} // namespace culimit
