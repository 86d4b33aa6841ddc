// Size arithmetic that never wraps.
#pragma once

#include "kernels/types.cuh"
#include "support/errors.h"

#include <limits>

namespace culimit {

using i128 = __int128_t;
using u128 = __uint128_t;

inline constexpr u64 kKiB = 1024;
inline constexpr u64 kMiB = 1024 * kKiB;
inline constexpr u64 kGiB = 1024 * kMiB;

// Sizes stay below 2^63, so that any offset into one is a signed 64-bit number.
inline constexpr i64 kLargestSize = std::numeric_limits<i64>::max();

inline u64 checked_size(u128 size) {
    if (size > kLargestSize) {
        throw ValueError("overflow: a size of this case does not fit in 63 bits");
    }
    return static_cast<u64>(size);
}

inline u64 checked_add(u64 left, u64 right) {
    return checked_size(u128{left} + right);
}

inline u64 checked_multiply(u64 left, u64 right) {
    return checked_size(u128{left} * right);
}

inline u64 ceil_div(u64 dividend, u64 divisor) {
    return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

inline u64 round_up(u64 size, u64 multiple) {
    return checked_multiply(ceil_div(size, multiple), multiple);
}

} // namespace culimit
