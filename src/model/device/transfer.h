// A memcpy or a memset, flat or of rows.
#pragma once

#include "support/integers.h"

namespace culimit {

struct Transfer {
    u8* to = nullptr;
    const u8* from = nullptr;
    // In bytes.
    u64 width = 0;
    u64 rows = 1;
    u64 to_pitch = 0;
    u64 from_pitch = 0;
    // 1, 2 or 4 for a memset, which has no source; otherwise 0.
    u64 value_bytes = 0;
    u32 value = 0;
};

} // namespace culimit
