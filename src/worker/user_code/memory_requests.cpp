#include "worker/user_code/memory_requests.h"

#include "model/result/outcome.h"
#include "support/imports.h"

#include <cuda.h>
#include <dlfcn.h>

#include <atomic>

namespace culimit {
namespace {

// Even an algorithm that is quadratic in a size seldom needs as much, and a negative size is more.
constexpr double kImpossibleBytes = 0x1p60;

std::atomic<double> impossible_request = 0;

void* watched_malloc(std::size_t bytes) {
    note_memory_request(static_cast<double>(bytes));
    return malloc(bytes);
}

void* watched_calloc(std::size_t count, std::size_t bytes) {
    note_memory_request(static_cast<double>(count) * static_cast<double>(bytes));
    return calloc(count, bytes);
}

void* watched_aligned_alloc(std::size_t alignment, std::size_t bytes) {
    note_memory_request(static_cast<double>(bytes));
    return aligned_alloc(alignment, bytes);
}

// Each takes the place for an address, the bytes, and then up to two more words.
using DriverAllocator = CUresult (*)(void*, std::size_t, void*, void*);
constexpr std::array kDriverAllocators{"cuMemAlloc", "cuMemAllocManaged", "cuMemAllocAsync",
                                       "cuMemAllocFromPoolAsync", "cuMemHostAlloc"};

// The runtime asks for each once for the legacy stream, and once for the per-thread stream.
std::array<DriverAllocator, 2 * kDriverAllocators.size()> driver_allocators;

template <std::size_t kAt>
CUresult watched_driver_allocator(void* address, std::size_t bytes, void* third, void* fourth) {
    note_memory_request(static_cast<double>(bytes));
    return driver_allocators[kAt](address, bytes, third, fourth);
}

constexpr auto kWatchedAllocators = []<std::size_t... kAt>(std::index_sequence<kAt...>) {
    return std::array{&watched_driver_allocator<kAt>...};
}
(std::make_index_sequence<2 * kDriverAllocators.size()>());

using EntryFinder = CUresult (*)(const char*, void**, int, cuuint64_t, void*);
constexpr std::string_view kEntryFinder = "cuGetProcAddress_v2";
EntryFinder drivers_finder = nullptr;

// A CUDA runtime gets all of the driver's functions from this one, which it gets from dlsym. So
// this works where the runtime is linked statically and stripped too.
CUresult watched_finder(const char* name, void** function, int version, cuuint64_t flags,
                        void* status) {
    const CUresult result = drivers_finder(name, function, version, flags, status);
    if (result != CUDA_SUCCESS || *function == nullptr) {
        return result;
    }
    if (*function == reinterpret_cast<void*>(drivers_finder)) {
        *function = reinterpret_cast<void*>(&watched_finder);
    }
    const bool is_per_thread = (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0;
    for (std::size_t at = 0; at < kDriverAllocators.size(); ++at) {
        if (std::string_view(name) == kDriverAllocators.at(at)) {
            const std::size_t slot = 2 * at + (is_per_thread ? 1 : 0);
            driver_allocators.at(slot) = reinterpret_cast<DriverAllocator>(*function);
            *function = reinterpret_cast<void*>(kWatchedAllocators.at(slot));
        }
    }
    return result;
}

void* watched_dlsym(void* library, const char* name) {
    if (name != kEntryFinder) {
        // As a tail call, since dlsym searches the scope of whoever it returns to.
        return dlsym(library, name);
    }
    drivers_finder = reinterpret_cast<EntryFinder>(dlsym(library, name));
    return drivers_finder != nullptr ? reinterpret_cast<void*>(&watched_finder) : nullptr;
}

} // namespace

void watch_memory_requests(const SharedLibrary& library) {
    constexpr const char* kOperatorNew = "_Znwm";
    for (const void* const object : {library.inside(), library.optional<const void*>(kOperatorNew),
                                     library.optional<const void*>("cudaMalloc")}) {
        redirect_import(object, "malloc", reinterpret_cast<void*>(&watched_malloc));
        redirect_import(object, "calloc", reinterpret_cast<void*>(&watched_calloc));
        redirect_import(object, "aligned_alloc", reinterpret_cast<void*>(&watched_aligned_alloc));
        redirect_import(object, "dlsym", reinterpret_cast<void*>(&watched_dlsym));
    }
}

void forget_memory_requests() {
    impossible_request = 0;
}

void note_memory_request(double bytes) {
    if (bytes >= kImpossibleBytes) {
        impossible_request = bytes;
    }
}

void require_honest_requests(const DeviceError& error) {
    if (const double bytes = impossible_request;
        bytes != 0 && error.kind != DeviceError::Kind::fault) {
        DeviceError refusal = DeviceError::described(
            DeviceError::Kind::refused, std::string(kImpossibleSize),
            formatted("it asked for {:.3g} EiB of memory, which no machine has, and {}",
                      bytes / 0x1p60, error.what()));
        refusal.traceback = error.traceback;
        throw DeviceError(refusal);
    }
}

} // namespace culimit
