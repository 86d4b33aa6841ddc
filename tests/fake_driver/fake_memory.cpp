// Device memory is the process's own, counted against FAKE_MEMORY.
#include "fake.h"

#include <sys/mman.h>

#include <map>
#include <unistd.h>

namespace {

constexpr std::size_t kGranule = 2 << 20;

std::size_t used = 0;

struct PlainAllocation {
    std::size_t bytes;
    int holder;
};

std::map<CUdeviceptr, PlainAllocation> plain_allocations;

// A handle is the descriptor of a file in memory, so that it can be mapped more than once.
std::map<CUmemGenericAllocationHandle, std::size_t> handle_sizes;

CUdeviceptr map_memory(void* at, std::size_t bytes, int protection) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at != nullptr ? MAP_FIXED : 0);
    void* const start = mmap(at, bytes, protection, flags, -1, 0);
    // Small pages would take most of a large case's time.
    madvise(start, bytes, bytes > 4 * kGranule ? MADV_HUGEPAGE : MADV_NORMAL);
    return reinterpret_cast<CUdeviceptr>(start);
}

bool fits(std::size_t bytes) {
    return !fake::memory_is_taken() && bytes <= fake::total_memory() - used;
}

CUresult allocate(CUdeviceptr* address, std::size_t bytes, int holder = fake::current_device) {
    const std::lock_guard held(fake::driver_lock);
    if (!fits(bytes)) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *address = map_memory(nullptr, bytes, PROT_READ | PROT_WRITE);
    plain_allocations[*address] = {bytes, holder};
    used += holder == fake::kHost ? 0 : bytes;
    return CUDA_SUCCESS;
}

CUresult release(CUdeviceptr address) {
    const std::lock_guard held(fake::driver_lock);
    const auto [bytes, holder] = plain_allocations.extract(address).mapped();
    used -= holder == fake::kHost ? 0 : bytes;
    munmap(fake::pointer(address), bytes);
    return CUDA_SUCCESS;
}

} // namespace

int fake::holder_of(const void* address) {
    const std::lock_guard held(fake::driver_lock);
    const auto at = reinterpret_cast<CUdeviceptr>(address);
    const auto found = plain_allocations.upper_bound(at);
    return found != plain_allocations.begin() &&
                   at < std::prev(found)->first + std::prev(found)->second.bytes
               ? std::prev(found)->second.holder
               : own_device;
}

FAKE_CALL(cuMemGetInfo_v2, std::size_t* free, std::size_t* total) {
    *total = fake::total_memory();
    *free = *total - used -
            static_cast<std::size_t>(fake::Gpu{fake::own_device}.whole("taken_mib") << 20);
    return CUDA_SUCCESS;
}

FAKE_CALL(cuMemAlloc_v2, CUdeviceptr* address, std::size_t bytes) {
    return allocate(address, bytes);
}

FAKE_CALL(cuMemAllocManaged, CUdeviceptr* address, std::size_t bytes, unsigned /*flags*/) {
    return allocate(address, bytes);
}

FAKE_CALL(cuMemHostAlloc, void** start, std::size_t bytes, unsigned /*flags*/) {
    return allocate(reinterpret_cast<CUdeviceptr*>(start), bytes, fake::kHost);
}

FAKE_CALL(cuMemFree_v2, CUdeviceptr address) {
    return release(address);
}

FAKE_CALL(cuMemFreeHost, void* start) {
    return release(reinterpret_cast<CUdeviceptr>(start));
}

FAKE_CALL(cuMemPrefetchAsync, CUdeviceptr /*start*/, std::size_t /*bytes*/, CUdevice /*to*/,
          CUstream /*stream*/) {
    return CUDA_SUCCESS;
}

FAKE_CALL(cuMemGetAllocationGranularity, std::size_t* granule,
          const CUmemAllocationProp* /*properties*/, int /*kind*/) {
    *granule = kGranule;
    return CUDA_SUCCESS;
}

FAKE_CALL(cuMemAddressReserve, CUdeviceptr* range, std::size_t bytes, std::size_t /*alignment*/,
          CUdeviceptr /*hint*/, unsigned long /*flags*/) {
    if (const long widest = fake::setting("FAKE_WIDEST_RANGE");
        widest != 0 && bytes > static_cast<std::size_t>(widest)) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *range = map_memory(nullptr, bytes, PROT_NONE);
    return CUDA_SUCCESS;
}

FAKE_CALL(cuMemAddressFree, CUdeviceptr range, std::size_t bytes) {
    munmap(fake::pointer(range), bytes);
    return CUDA_SUCCESS;
}

FAKE_CALL(cuMemCreate, CUmemGenericAllocationHandle* handle, std::size_t bytes,
          const CUmemAllocationProp* /*properties*/, unsigned long /*flags*/) {
    const std::lock_guard held(fake::driver_lock);
    if (bytes % kGranule != 0 || !fits(bytes)) {
        return bytes % kGranule != 0 ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_OUT_OF_MEMORY;
    }
    const int file = memfd_create("fake-gpu", MFD_CLOEXEC);
    *handle = static_cast<CUmemGenericAllocationHandle>(file);
    used += handle_sizes[*handle] = bytes;
    return ftruncate(file, static_cast<off_t>(bytes)) == 0 ? CUDA_SUCCESS
                                                           : CUDA_ERROR_OUT_OF_MEMORY;
}

FAKE_CALL(cuMemRelease, CUmemGenericAllocationHandle handle) {
    const std::lock_guard held(fake::driver_lock);
    used -= handle_sizes.at(handle);
    close(static_cast<int>(handle));
    return CUDA_SUCCESS;
}

FAKE_CALL(cuMemMap, CUdeviceptr start, std::size_t bytes, std::size_t /*offset*/,
          CUmemGenericAllocationHandle handle, unsigned long /*flags*/) {
    const std::lock_guard held(fake::driver_lock);
    return bytes == handle_sizes.at(handle) &&
                   mmap(fake::pointer(start), bytes, PROT_NONE, MAP_SHARED | MAP_FIXED,
                        static_cast<int>(handle), 0) != MAP_FAILED
               ? CUDA_SUCCESS
               : CUDA_ERROR_INVALID_VALUE;
}

FAKE_CALL(cuMemSetAccess, CUdeviceptr start, std::size_t bytes, const CUmemAccessDesc* /*access*/,
          std::size_t /*count*/) {
    return mprotect(fake::pointer(start), bytes, PROT_READ | PROT_WRITE) == 0
               ? CUDA_SUCCESS
               : CUDA_ERROR_INVALID_VALUE;
}

FAKE_CALL(cuMemUnmap, CUdeviceptr start, std::size_t bytes) {
    map_memory(fake::pointer(start), bytes, PROT_NONE);
    return CUDA_SUCCESS;
}
