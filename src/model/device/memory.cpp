#include "model/device/memory.h"

namespace culimit {

Layout lay_out(const MemoryRequest& request, u64 granule) {
    if (request.guard == Guard::none) {
        return {0, 0, request.bytes};
    }
    constexpr u64 kWidestAccess = 16;
    const u64 zones = request.guard == Guard::canary ? 2 : 1;
    const u64 aligned = round_up(request.bytes, kWidestAccess);
    const u64 mapped = round_up(checked_add(aligned, zones * kGuardZoneBytes), granule);
    const u64 before = request.guard == Guard::canary ? kGuardZoneBytes
                       : request.guard == Guard::end  ? mapped - aligned
                                                      : 0;
    return {before, mapped - before - request.bytes, mapped};
}

} // namespace culimit
