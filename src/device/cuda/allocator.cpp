#include "device/cuda/allocator.h"

namespace culimit {
namespace {

constexpr u64 kLargestKept = 8 * kMiB;
constexpr std::size_t kMostKept = 12;

// Runs `release` when the last owner has gone. After a fault these calls fail, and need not work.
template <class Release> std::shared_ptr<void> owned(CUdeviceptr address, Release release) {
    return {as_pointer(address), [release](void* start) { release(device_address(start)); }};
}

Allocation allocate_plainly(const MemoryRequest& request) {
    constexpr u64 kAlignment = 256;
    const Layout layout = lay_out(request, kAlignment);
    std::shared_ptr<void> owner;
    if (request.space == MemorySpace::pinned) {
        void* start = nullptr;
        driver().allocate_pinned(&start, layout.mapped, CU_MEMHOSTALLOC_DEVICEMAP);
        owner = {start, driver().free_pinned.unchecked};
    } else {
        CUdeviceptr start = 0;
        if (request.space == MemorySpace::managed) {
            driver().allocate_managed(&start, layout.mapped, CU_MEM_ATTACH_GLOBAL);
        } else {
            driver().allocate(&start, layout.mapped);
        }
        owner = owned(start, driver().free.unchecked);
    }
    return {static_cast<u8*>(owner.get()) + layout.moat_before, layout, owner};
}

} // namespace

Allocator::Allocator(CUdevice device, bool has_virtual_memory) {
    properties_.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties_.location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
    if (has_virtual_memory) {
        driver().granularity(&granule_, &properties_, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    }
}

Allocator::Mapping Allocator::map(u64 reach, u64 bytes) const {
    CUmemGenericAllocationHandle handle = 0;
    driver().memory_create(&handle, bytes, &properties_, 0);
    // The memory lives on until it is unmapped too.
    const std::shared_ptr<void> created(
        nullptr, [handle](void* /*none*/) { driver().memory_release.unchecked(handle); });

    const u64 reserved = checked_add(bytes, 2 * reach);
    CUdeviceptr range = 0;
    driver().address_reserve(&range, reserved, granule_, 0, 0);
    const auto addresses = owned(
        range, [reserved](CUdeviceptr start) { driver().address_free.unchecked(start, reserved); });

    driver().map(range + reach, bytes, 0, handle, 0);
    auto memory = owned(range + reach, [bytes, addresses](CUdeviceptr start) {
        driver().unmap.unchecked(start, bytes);
    });
    const CUmemAccessDesc access{properties_.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    driver().set_access(range + reach, bytes, &access, 1);
    return {reach, bytes, std::move(memory)};
}

Allocation Allocator::allocate_mapped(const MemoryRequest& request) {
    const Layout layout = lay_out(request, granule_);
    const auto reusable = std::find_if(kept_.begin(), kept_.end(), [&](const Mapping& kept) {
        return kept.memory.use_count() == 1 && kept.reach == request.reach() &&
               kept.bytes == layout.mapped;
    });
    const bool reused = reusable != kept_.end();
    const Mapping mapping = reused ? *reusable : map(request.reach(), layout.mapped);
    if (!reused && layout.mapped <= kLargestKept) {
        if (kept_.size() == kMostKept) {
            kept_.erase(kept_.begin());
        }
        kept_.push_back(mapping);
    }
    return {static_cast<u8*>(mapping.memory.get()) + layout.moat_before, layout, mapping.memory};
}

Allocation Allocator::allocate(const MemoryRequest& request) {
    if (request.bytes > kLargestKept) {
        // A large case may be measuring how much fits.
        kept_.clear();
    }
    const bool by_hand =
        granule_ != 0 && request.space == MemorySpace::device && request.guard != Guard::none;
    return by_hand ? allocate_mapped(request) : allocate_plainly(request);
}

} // namespace culimit
