// What the kernels of resources.cuh and their launches agree on.
#pragma once

#include "types.cuh"

namespace culimit {

// A thread holds this many words at once: more registers than a block of 1,024 can have for each.
inline constexpr u32 kHeldWords = 96;

inline constexpr u32 kClusterBlock = 1;
inline constexpr u32 kCooperativeBlock = 128;

} // namespace culimit
