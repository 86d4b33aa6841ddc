// GPU memory with guard zones and, where the GPU can map memory by hand, unmapped ranges around it.
#pragma once

#include "worker/cuda/driver.h"
#include "worker/net_allocator.h"

namespace culimit {

class Allocator final : public AddressSpace {
public:
    Allocator(CUdevice device, bool has_virtual_memory);

    // Gives back what it has kept from earlier cases, but for what these will take.
    void make_room(const std::vector<MemoryRequest>& coming);
    Allocation allocate(const MemoryRequest& request);

    Piece create(u64 bytes) override;
    std::vector<Piece> create_in_pieces(u64 bytes) override;
    std::shared_ptr<void> map(const std::vector<Piece>& pieces, u64 margin) override;

private:
    // Mapped memory in the middle of a reserved address range.
    struct Mapping {
        u64 reach;
        u64 bytes;
        std::shared_ptr<void> memory;
    };

    bool is_mapped_by_hand(const MemoryRequest& request) const;
    Piece take_slab();
    Allocation allocate_mapped(const MemoryRequest& request);

    CUmemAllocationProp properties_{};
    // 0 where memory cannot be mapped by hand.
    std::size_t granule_ = 0;
    // Mapping costs more than a small case's own work, so small mappings serve case after case.
    std::vector<Mapping> kept_;
    // The driver wipes freed memory before it hands it out again, which takes several times as long
    // as a large case's own work. So large buffers are made of slabs that serve case after case.
    std::vector<Piece> slabs_;
    NetAllocator net_{*this};
};

} // namespace culimit
