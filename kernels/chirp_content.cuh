// The elements of an operand that holds a Chirp, and their check.
#pragma once

#include "chirp.cuh"
#include "content.cuh"

namespace culimit {

// The poison is a NaN, which no tolerance lets through.
CULIMIT_FUNCTION Expected expected_in(const Content<Chirp>& content, const Cell& cell) {
    return {encode_real(chirp_at(content.values, cell), content.encoding),
            element_mask(content.encoding.bytes)};
}

CULIMIT_FUNCTION ElementCheck compare_in(const Content<Chirp>& content, const Cell& cell,
                                         u64 actual) {
    // What pads a real signal in place has no meaning.
    if (!signal_cell(content.values, cell).inside) {
        return {actual, true, false, 0};
    }
    const Expected expected = expected_in(content, cell);
    const double error = magnitude_of(decode_real(actual, content.encoding) -
                                      decode_real(expected.bits, content.encoding)) /
                         amplitude_at(content.values, cell);
    return {expected.bits, error <= content.values.tolerance, actual == expected.before, error};
}

} // namespace culimit
