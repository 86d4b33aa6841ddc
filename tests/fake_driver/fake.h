// The fake driver takes its behaviour from environment variables that start with FAKE_.
#pragma once

#include "support/environment_variable.h"

#include <cuda.h>

#include <filesystem>

namespace fake {

inline long setting(const char* name, long fallback = 0) {
    const std::string text = culimit::environment_variable(name);
    return text.empty() ? fallback : std::stol(text);
}

inline CUresult code_in(const char* name) {
    return static_cast<CUresult>(setting(name));
}

inline std::size_t total_memory() {
    return static_cast<std::size_t>(setting("FAKE_MEMORY", 1L << 30));
}

// By another process, once the effect "take_memory" has left its mark.
inline bool memory_is_taken() {
    return std::filesystem::exists(culimit::environment_variable("FAKE_TAKEN_MARK"));
}

inline unsigned char* pointer(CUdeviceptr address) {
    return reinterpret_cast<unsigned char*>(address); // NOLINT(performance-no-int-to-ptr)
}

inline constexpr int kMostShared = 227 * 1024;

// Once set, every call that waits for the device returns it.
inline CUresult sticky_error = CUDA_SUCCESS;

} // namespace fake

// Under its exact exported name, whatever cuda.h renames that to.
#define FAKE_CALL(symbol, ...)                        \
    CUresult fake_##symbol(__VA_ARGS__) asm(#symbol); \
    CUresult fake_##symbol(__VA_ARGS__)
