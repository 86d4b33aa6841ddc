#pragma once

#include "routine_random.h"

// clang-format off
__device__ double fraction(uint64_t r) { return (r >> 42) * 0x1p-22; }
__device__ double sign(uint64_t r) { return r >> 20 & 1 ? -1 : 1; }
// clang-format on
