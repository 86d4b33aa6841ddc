// Fast division by a run-time constant.
#pragma once

#include "types.cuh"

namespace culimit {

CULIMIT_HOST_AND_DEVICE u64 high_product(u64 left, u64 right) {
#ifdef __CUDA_ARCH__
    return __umul64hi(left, right);
#else
    return static_cast<u64>(static_cast<__uint128_t>(left) * right >> 64);
#endif
}

// Divides numbers below 2^63 by a multiplication.
struct Divider {
    u64 divisor = 1;
    u64 multiplier = u64{1} << 63;
    u64 shift = 0;
};

#ifndef __CUDACC_RTC__
inline Divider divider(u64 divisor) {
    const u64 shift = divisor > 1 ? static_cast<u64>(64 - __builtin_clzl(divisor - 1)) : 0;
    const __uint128_t scale = static_cast<__uint128_t>(1) << (63 + shift);
    return {divisor, static_cast<u64>((scale + divisor - 1) / divisor), shift};
}
#endif

CULIMIT_HOST_AND_DEVICE u64 quotient(u64 dividend, const Divider& by) {
    return high_product(2 * dividend, by.multiplier) >> by.shift;
}

CULIMIT_HOST_AND_DEVICE u64 residue(u64 dividend, const Divider& by) {
    return dividend - quotient(dividend, by) * by.divisor;
}

// Gives the quotient, and leaves the remainder in `rest`.
CULIMIT_HOST_AND_DEVICE u64 take_multiples(u64& rest, const Divider& of) {
    const u64 count = quotient(rest, of);
    rest -= count * of.divisor;
    return count;
}

} // namespace culimit
