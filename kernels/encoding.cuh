// Numbers as the bits of an element.
#pragma once

#include "arithmetic.cuh"
#include "pattern.cuh"

namespace culimit {

enum class Encoding : u32 { integer, half, bfloat, single, twice };

// For a whole number that the type holds exactly.
CULIMIT_FUNCTION u64 encode_whole(i64 value, Encoding encoding, u64 element_size) {
    if (encoding == Encoding::integer || value == 0) {
        return static_cast<u64>(value) & element_mask(element_size);
    }
    if (encoding == Encoding::twice) {
        return bits_of(static_cast<double>(value));
    }
    const u32 single = bits_of(static_cast<float>(value));
    if (encoding == Encoding::half) {
        constexpr u32 kBiasDifference = (127 - 15) << 10;
        return (single >> 16 & 0x8000) | (((single & 0x7fffffff) >> 13) - kBiasDifference);
    }
    return encoding == Encoding::bfloat ? single >> 16 : single;
}

// By value: the two zeros of a float are one.
CULIMIT_FUNCTION bool same_value(u64 left, u64 right, Encoding encoding, u64 element_size) {
    const u64 magnitude = element_mask(element_size) >> 1;
    return left == right || (encoding != Encoding::integer && ((left | right) & magnitude) == 0);
}

// These two are for f32 and f64.
CULIMIT_FUNCTION u64 encode_real(double value, Encoding encoding) {
    return encoding == Encoding::twice ? bits_of(value) : bits_of(static_cast<float>(value));
}

CULIMIT_FUNCTION double decode_real(u64 bits, Encoding encoding) {
    return encoding == Encoding::twice ? double_from(bits) : float_from(static_cast<u32>(bits));
}

} // namespace culimit
