// A user's buffer that has no formula: the values that it is filled with, and the checks that need
// no formula.
#pragma once

#include "direct_read.cuh"
#include "divider.cuh"
#include "encoding.cuh"
#include "tolerance.cuh"

namespace culimit {

// What the buffer holds before the call.
enum class Start {
    unknown,
    drawn,
    poison,
    // It has a bit for each element of the other buffer, which is set where that holds poison.
    marks,
    // What the other buffer holds.
    copy
};

// What it must hold after it.
enum class Demand {
    unchanged,
    // No poison. With marks as the other buffer, poison counts only where an earlier call left
    // another poison too, since any bits may be an integer's right value.
    written,
    // What the other buffer holds, which may be its own first period.
    agreement
};

// From least to least + width, and the same again after each period.
struct Drawn {
    u64 salt = 0;
    Divider period;
    Divider row_length;
    double least = 0;
    double width = 0;
};

struct Generated {
    Encoding encoding;
    bool is_signed;
    Start start;
    Drawn drawn;
    u64 poison;
    Demand demand;
    // The other buffer is read as if it repeated after that many elements.
    Divider other_length;
    Tolerance tolerance;
    // It is set when the plan runs, and is 0 where there is no other buffer.
    u64 other_address;
};

CULIMIT_FUNCTION u64 drawn_bits(const Drawn& drawn, i64 index, Encoding encoding) {
    const u64 place = residue(static_cast<u64>(index), drawn.period);
    const u64 hash = scramble(scramble(place + drawn.salt));
    if (encoding.exponent_bits == 0) {
        const u64 above = high_product(hash, static_cast<u64>(drawn.width) + 1);
        return (static_cast<u64>(static_cast<i64>(drawn.least)) + above) &
               element_mask(encoding.bytes);
    }
    // Each row spreads over its own share of the range, from 8 to 32 parts in 32. Otherwise long
    // rows would all have much the same maximum and variance, and a wrong row's would pass.
    const u64 parts =
        8 + high_product(scramble(scramble(quotient(place, drawn.row_length) - drawn.salt)), 25);
    const i32 step = (static_cast<i32>(hash >> 40) - (1 << 23)) * static_cast<i32>(parts);
    // The width has 24 bits, so the product is exact, whether or not it is fused with the sum.
    return encode_real(
        drawn.least + drawn.width * (static_cast<double>(step + (1 << 28)) * 0x1p-29), encoding);
}

CULIMIT_FUNCTION u64 marks_at(const Generated& data, i64 byte) {
    const u64 first = 8 * static_cast<u64>(byte);
    const u32 bytes = data.encoding.bytes;
    u64 marks = 0;
    for (u64 bit = 0; bit < 8 && first + bit < data.other_length.divisor; ++bit) {
        marks |= u64{DirectRead{}(data.other_address + (first + bit) * bytes, bytes) == data.poison}
                 << bit;
    }
    return marks;
}

CULIMIT_FUNCTION u64 bits_to_fill(const Generated& data, i64 index) {
    return data.start == Start::drawn   ? drawn_bits(data.drawn, index, data.encoding)
           : data.start == Start::marks ? marks_at(data, index)
           : data.start == Start::copy
               ? DirectRead{}(data.other_address + static_cast<u64>(index) * data.encoding.bytes,
                              data.encoding.bytes)
               : data.poison;
}

CULIMIT_FUNCTION bool agrees(const Generated& data, u64 expected, u64 actual) {
    if (data.encoding.exponent_bits != 0) {
        return (expected == actual && data.tolerance.equal_nan) ||
               is_near(data.tolerance, decode_real(expected, data.encoding),
                       decode_real(actual, data.encoding));
    }
    const u32 unused = 64 - 8 * data.encoding.bytes;
    return expected == actual ||
           (data.is_signed
                ? is_near_integer(data.tolerance, static_cast<i64>(expected << unused) >> unused,
                                  static_cast<i64>(actual << unused) >> unused)
                : is_near_integer(data.tolerance, expected, actual));
}

template <class Read = DirectRead>
CULIMIT_FUNCTION ElementCheck compare_element(const Generated& data, i64 index, u64 actual,
                                              const Read& read = {}) {
    const u64 place = static_cast<u64>(index);
    if (data.demand == Demand::unchanged) {
        const u64 expected = drawn_bits(data.drawn, index, data.encoding);
        return {expected, actual == expected, false, 0};
    }
    if (data.demand == Demand::written) {
        const bool is_unwritten = actual == data.poison &&
                                  (data.other_address == 0 ||
                                   (read(data.other_address + place / 8, 1) >> place % 8 & 1) != 0);
        return {actual, !is_unwritten, is_unwritten, 0};
    }
    const u32 bytes = data.encoding.bytes;
    const u64 expected =
        read(data.other_address + residue(place, data.other_length) * bytes, bytes);
    const bool is_right = agrees(data, expected, actual);
    return {expected, is_right,
            !is_right && data.start == Start::drawn &&
                actual == drawn_bits(data.drawn, index, data.encoding),
            0};
}

} // namespace culimit
