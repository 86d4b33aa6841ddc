// GPU memory with moats and, where the GPU can map memory by hand, unmapped ranges around it.
#pragma once

#include "device/cuda/driver.h"

namespace culimit {

class Allocator {
public:
    Allocator(CUdevice device, bool has_virtual_memory);

    Allocation allocate(const MemoryRequest& request);

private:
    // Mapped memory in the middle of a reserved address range.
    struct Mapping {
        u64 reach;
        u64 bytes;
        std::shared_ptr<void> memory;
    };

    Mapping map(u64 reach, u64 bytes) const;
    Allocation allocate_mapped(const MemoryRequest& request);

    CUmemAllocationProp properties_{};
    // 0 where memory cannot be mapped by hand.
    std::size_t granule_ = 0;
    // Mapping costs more than a small case's own work, so small mappings serve case after case.
    std::vector<Mapping> kept_;
};

} // namespace culimit
