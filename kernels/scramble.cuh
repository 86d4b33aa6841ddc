// A hash with no collisions, at a power of two or anywhere else.
#pragma once

#include "types.cuh"

namespace culimit {

CULIMIT_HOST_AND_DEVICE u64 scramble(u64 position) {
    const u64 product = position * 0x9e3779b97f4a7c15UL;
    return product ^ (product >> 32);
}

} // namespace culimit
