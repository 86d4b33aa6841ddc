#include "worker/user_code/heap_hooks.h"

#include "support/imports.h"
#include "worker/user_code/memory_requests.h"

#include <dlfcn.h>

#include <atomic>
#include <cstring>

namespace culimit {
namespace {

FrameworkHeap* hooked_heap = nullptr;
std::atomic<bool> is_heap_hooked = false;
int (*runtime_allocate)(void**, std::size_t) = nullptr;
int (*runtime_free)(void*) = nullptr;

// None of these may throw. A GPU fault that they meet is found by the wait after the call.
void* hooked_allocate(void* /*context*/, std::size_t bytes) noexcept {
    try {
        note_memory_request(static_cast<double>(bytes));
        return hooked_heap != nullptr ? hooked_heap->allocate(bytes) : nullptr;
    } catch (...) {
        return nullptr;
    }
}

bool is_released_by_heap(void* data) noexcept {
    try {
        return hooked_heap == nullptr || hooked_heap->release(data);
    } catch (...) {
        return true;
    }
}

void hooked_release(void* /*context*/, void* data, std::size_t /*bytes*/) noexcept {
    is_released_by_heap(data);
}

// These two are for NumPy, whose heap is the host's.
void* hooked_zeroed(void* context, std::size_t count, std::size_t size) noexcept {
    std::size_t bytes = 0;
    void* const data =
        __builtin_mul_overflow(count, size, &bytes) ? nullptr : hooked_allocate(context, bytes);
    return data != nullptr ? std::memset(data, 0, bytes) : nullptr;
}

void* hooked_resize(void* context, void* old, std::size_t bytes) noexcept {
    void* const data = hooked_allocate(context, bytes);
    if (data != nullptr && old != nullptr) {
        std::memcpy(data, old, std::min<u64>(bytes, hooked_heap->size_of_block(old).value_or(0)));
        is_released_by_heap(old);
    }
    return data;
}

int hooked_cuda_malloc(void** data, std::size_t bytes) noexcept {
    constexpr int kCudaErrorMemoryAllocation = 2;
    if (!is_heap_hooked) {
        return runtime_allocate(data, bytes);
    }
    *data = hooked_allocate(nullptr, bytes);
    return *data != nullptr ? 0 : kCudaErrorMemoryAllocation;
}

int hooked_cuda_free(void* data) noexcept {
    return is_released_by_heap(data) ? 0 : runtime_free(data);
}

// PyTorch's own hook for an allocator takes away its statistics and cuDNN's benchmark mode, and
// cannot be undone for the calls that are timed.
bool hook_torch() {
    constexpr const char* kAllocatorOfTorch = "libc10_cuda.so";
    if (runtime_free == nullptr && dlopen(kAllocatorOfTorch, RTLD_LAZY | RTLD_NOLOAD) != nullptr) {
        const SharedLibrary library(kAllocatorOfTorch);
        runtime_allocate = library.optional<decltype(runtime_allocate)>("cudaMalloc");
        runtime_free = library.optional<decltype(runtime_free)>("cudaFree");
        redirect_import(library.inside(), "cudaMalloc",
                        reinterpret_cast<void*>(&hooked_cuda_malloc));
        redirect_import(library.inside(), "cudaFree", reinterpret_cast<void*>(&hooked_cuda_free));
    }
    return runtime_free != nullptr;
}

} // namespace

HeapHooks::HeapHooks(FrameworkHeap& heap)
    : addresses{reinterpret_cast<u64>(&hooked_allocate), reinterpret_cast<u64>(&hooked_zeroed),
                reinterpret_cast<u64>(&hooked_resize), reinterpret_cast<u64>(&hooked_release),
                heap.device().ordinal() && hook_torch()} {
    hooked_heap = &heap;
    is_heap_hooked = true;
}

HeapHooks::~HeapHooks() {
    is_heap_hooked = false;
}

void abandon_hooked_heap() {
    hooked_heap = nullptr;
}

} // namespace culimit
