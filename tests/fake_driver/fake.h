// The fake driver takes its GPUs from a description, and its misbehaviour from that and from
// environment variables that start with FAKE_.
#pragma once

#include "machine.h"
#include "support/environment_variable.h"

#include <cuda.h>

#include <atomic>
#include <filesystem>
#include <mutex>

namespace fake {

inline long setting(const char* name, long fallback = 0) {
    const std::string text = culimit::environment_variable(name);
    return text.empty() ? fallback : std::stol(text);
}

inline CUresult code_in(const char* name) {
    return static_cast<CUresult>(setting(name));
}

// The GPU of the primary context, and that of the current one.
inline int own_device = 0;
inline int current_device = 0;

inline std::size_t total_memory(int device = own_device) {
    return static_cast<std::size_t>(setting("FAKE_MEMORY", Gpu{device}.whole("memory_mib") << 20));
}

inline constexpr int kHost = -1;

// The GPU that holds the memory, or kHost for pinned memory.
int holder_of(const void* address);

// Whether the two have peer access.
inline bool are_joined(int device, int peer) {
    const long group = Gpu{device}.whole("peer_group");
    return group != 0 && Gpu{peer}.is("peer_group") && device / group == peer / group;
}

// Copies over a link take the time that its rate gives them, whatever the CPU needs.
inline double link_seconds = 0;

// By another process, once the effect "take_memory" has left its mark.
inline bool memory_is_taken() {
    return std::filesystem::exists(culimit::environment_variable("FAKE_TAKEN_MARK"));
}

inline unsigned char* pointer(CUdeviceptr address) {
    return reinterpret_cast<unsigned char*>(address); // NOLINT(performance-no-int-to-ptr)
}

inline constexpr int kMostShared = 227 * 1024;

// Once set, every call that waits for the device returns it.
inline std::atomic<CUresult> sticky_error = CUDA_SUCCESS;

// Held by each call that changes what threads share, or runs a kernel.
inline std::recursive_mutex driver_lock;

} // namespace fake

// Under its exact exported name, whatever cuda.h renames that to.
#define FAKE_CALL(symbol, ...)                        \
    CUresult fake_##symbol(__VA_ARGS__) asm(#symbol); \
    CUresult fake_##symbol(__VA_ARGS__)
