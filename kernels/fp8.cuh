// The two floats of 8 bits: e4m3, which has no infinity, and e5m2.
#pragma once

#include "arithmetic.cuh"

namespace culimit {

// To the nearest, and to the even one of two. What is too large becomes the largest finite value,
// as in CUDA's own conversions.
CULIMIT_FUNCTION u8 encode_fp8(float value, u32 exponent_bits) {
    const u32 bias = (1U << (exponent_bits - 1)) - 1;
    const u32 dropped_bits = 16 + exponent_bits;
    const u32 single = bits_of(value * float_from(bias << 23)) & 0x7fffffff;
    const u32 rounded =
        (single + (1U << (dropped_bits - 1)) - 1 + (single >> dropped_bits & 1)) >> dropped_bits;
    const u32 largest = exponent_bits == 4 ? 0x7e : 0x7b;
    return static_cast<u8>(value != value ? 0x7f
                                          : (rounded < largest ? rounded : largest) |
                                                bits_of(value) >> 31 << 7);
}

CULIMIT_FUNCTION float decode_fp8(u8 bits, u32 exponent_bits) {
    const u32 bias = (1U << (exponent_bits - 1)) - 1;
    const u32 magnitude = bits & 0x7fU;
    const u32 single = u32{bits} >> 7 << 31 | magnitude << (16 + exponent_bits);
    const bool is_finite = magnitude < (exponent_bits == 4 ? 0x7fU : 0x7cU);
    return is_finite ? float_from(single) * float_from((254 - bias) << 23)
                     : float_from(single | 0x7f800000);
}

} // namespace culimit
