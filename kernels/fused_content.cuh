// The elements of an operand that holds Fused values.
#pragma once

#include "content.cuh"
#include "fused.cuh"

namespace culimit {

CULIMIT_FUNCTION u64 fused_bits(const Content<Fused>& content, const Cell& cell, double value) {
    const double part = value * static_cast<double>(unit_at(content, cell));
    return content.encoding.exponent_bits == 0
               ? encode_whole(static_cast<i64>(part), content.encoding)
               : encode_real(part, content.encoding);
}

// `bits` are those that it should get.
CULIMIT_FUNCTION u64 fused_start(const Content<Fused>& content, const Cell& cell, u64 bits) {
    return starts_as_addend(content.values)
               ? fused_bits(content, cell, stored_addend(content.values, cell))
               : poison_for(content, bits);
}

CULIMIT_FUNCTION Expected expected_in(const Content<Fused>& content, const Cell& cell) {
    const u64 bits = fused_bits(content, cell, fused_at(content.values, cell).value);
    return {bits, fused_start(content, cell, bits)};
}

CULIMIT_FUNCTION ElementCheck compare_in(const Content<Fused>& content, const Cell& cell,
                                         u64 actual) {
    const Bounded wanted = fused_at(content.values, cell);
    const u64 bits = fused_bits(content, cell, wanted.value);
    const bool is_unwritten = actual == fused_start(content, cell, bits);
    if (content.encoding.exponent_bits == 0) {
        const double found = comparable(content.values, cell, static_cast<double>(actual));
        return {bits, static_cast<u64>(found) == bits, is_unwritten, 0};
    }
    const double unit = static_cast<double>(unit_at(content, cell));
    const double error = magnitude_of(decode_real(actual, content.encoding) - wanted.value * unit);
    const double bound = wanted.error * magnitude_of(unit);
    return {bits, error <= bound, is_unwritten, bound != 0 && error != 0 ? error / bound : 0};
}

} // namespace culimit
