// How a check reads an element of another buffer. The host reads a GPU's memory in another way.
#pragma once

#include "types.cuh"

namespace culimit {

struct DirectRead {
    CULIMIT_FUNCTION u64 operator()(u64 address, u32 bytes) const {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a kernel's argument holds it as a number.
        const void* const element = reinterpret_cast<const void*>(address);
        return bytes == 8   ? *static_cast<const u64*>(element)
               : bytes == 4 ? *static_cast<const u32*>(element)
               : bytes == 2 ? *static_cast<const u16*>(element)
                            : *static_cast<const u8*>(element);
    }
};

} // namespace culimit
