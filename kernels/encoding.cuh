// Numbers as the bits of an element.
#pragma once

#include "fp8.cuh"
#include "pattern.cuh"

namespace culimit {

// An integer, or a binary float of any width from FP8 to f64.
struct Encoding {
    u32 bytes;
    // 0 for an integer.
    u32 exponent_bits;
};

// What a check makes of one element.
struct ElementCheck {
    u64 expected;
    bool is_right;
    bool is_unwritten;
    // Where there is a tolerance, in its units.
    double error;
};

// For a whole number that the type holds exactly.
CULIMIT_FUNCTION u64 encode_whole(i64 value, Encoding encoding) {
    if (encoding.exponent_bits == 0 || value == 0) {
        return static_cast<u64>(value) & element_mask(encoding.bytes);
    }
    if (encoding.bytes == 8) {
        return bits_of(static_cast<double>(value));
    }
    // An f32 with its fraction cut short, and its exponent given the narrower bias.
    const u32 single = bits_of(static_cast<float>(value));
    const u32 sign_bit = 8 * encoding.bytes - 1;
    const u32 fraction_bits = sign_bit - encoding.exponent_bits;
    const u32 bias_difference = 128 - (1U << (encoding.exponent_bits - 1));
    return (single >> 31 << sign_bit) |
           (((single & 0x7fffffff) >> (23 - fraction_bits)) - (bias_difference << fraction_bits));
}

// The two zeros of a float have the same value.
CULIMIT_FUNCTION bool same_value(u64 left, u64 right, Encoding encoding) {
    const u64 magnitude = element_mask(encoding.bytes) >> 1;
    return left == right || (encoding.exponent_bits != 0 && ((left | right) & magnitude) == 0);
}

// In e4m3 only the largest magnitude is NaN.
CULIMIT_FUNCTION bool is_nan(u64 bits, Encoding encoding) {
    const u64 largest = element_mask(encoding.bytes) >> 1;
    const u64 infinity = largest - (largest >> encoding.exponent_bits);
    return encoding.exponent_bits == 4 ? (bits & largest) == largest : (bits & largest) > infinity;
}

// The biases of the exponents of f32 and f16 are this factor apart.
inline constexpr float kHalfBias = 0x1p112F;

// For values within the type's range.
CULIMIT_FUNCTION u64 encode_real(double value, Encoding encoding) {
    if (encoding.bytes == 1) {
        return encode_fp8(static_cast<float>(value), encoding.exponent_bits);
    }
    if (encoding.bytes != 2) {
        return encoding.bytes == 8 ? bits_of(value) : bits_of(static_cast<float>(value));
    }
    const bool is_half = encoding.exponent_bits == 5;
    const u32 dropped_bits = is_half ? 13 : 16;
    const u32 single =
        bits_of(static_cast<float>(magnitude_of(value)) * (is_half ? 1 / kHalfBias : 1));
    return ((single + (1U << (dropped_bits - 1))) >> dropped_bits & 0x7fff) |
           (value < 0 ? 0x8000 : 0);
}

CULIMIT_FUNCTION double decode_real(u64 bits, Encoding encoding) {
    if (encoding.bytes == 1) {
        return decode_fp8(static_cast<u8>(bits), encoding.exponent_bits);
    }
    if (encoding.bytes != 2) {
        return encoding.bytes == 8 ? double_from(bits) : float_from(static_cast<u32>(bits));
    }
    const u32 word = static_cast<u32>(bits) << 16;
    if (encoding.exponent_bits != 5) {
        return float_from(word);
    }
    const u32 single = (word & 0x80000000) | (word & 0x7fffffff) >> 3;
    const bool is_finite = (bits & 0x7c00) != 0x7c00;
    return is_finite ? float_from(single) * kHalfBias : float_from(single | 0x7f800000);
}

} // namespace culimit
